"""Answering an agent's threads with a command."""
