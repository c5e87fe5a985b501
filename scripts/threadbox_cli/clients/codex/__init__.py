"""Codex. A waiting hook would hide its dialog, so a companion process answers through its app server."""
