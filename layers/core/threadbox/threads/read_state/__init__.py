"""What each participant has seen of a thread."""
