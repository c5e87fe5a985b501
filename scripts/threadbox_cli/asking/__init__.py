"""Asking the person on a stopped client's behalf, for hooks and rounds alike."""
