"""Talking to a Threadbox: its typed operations, its socket, and who this process is there."""
