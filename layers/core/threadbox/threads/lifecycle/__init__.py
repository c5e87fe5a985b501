"""Closing, Undo, settling and reopening."""
