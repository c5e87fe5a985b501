"""From a message in a chat to a post in a thread."""
