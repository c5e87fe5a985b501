"""Giving an agent work: queued input, rounds and delegation."""
