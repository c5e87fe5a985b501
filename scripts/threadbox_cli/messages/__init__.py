"""Sending and asking from a shell."""
