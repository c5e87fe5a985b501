"""Putting Threadbox's entries into a client's settings files, and taking them out again."""
