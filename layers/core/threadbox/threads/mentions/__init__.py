"""Mentioning people and agents."""
