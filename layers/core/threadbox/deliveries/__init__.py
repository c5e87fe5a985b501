"""The mechanics that every delivery shares: attempts, retries, pauses and order."""
