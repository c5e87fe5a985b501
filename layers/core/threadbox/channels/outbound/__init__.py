"""From a post in a thread to messages in a chat."""
