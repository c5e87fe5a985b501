"""Pushes to a person's devices, and callbacks to an agent's subscriptions."""
