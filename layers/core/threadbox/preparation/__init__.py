"""Asking a model for a first message's title, and for a thread that it may belong to."""
