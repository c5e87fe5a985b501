"""What the hooks of every client share about a conversation in the person's terminal."""
