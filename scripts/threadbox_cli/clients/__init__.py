"""The agent clients, a folder to each."""
