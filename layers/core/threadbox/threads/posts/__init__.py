"""Writing, editing and showing a post."""
