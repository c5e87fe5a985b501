"""Files, processes and tasks on this machine."""
