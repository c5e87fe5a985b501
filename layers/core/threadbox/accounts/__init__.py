"""People, their agents and groups, and signing in."""
