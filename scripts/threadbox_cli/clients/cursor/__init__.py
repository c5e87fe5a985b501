"""Cursor, which gets the tools and nothing more."""
