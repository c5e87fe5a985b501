"""What an agent that waits for a reply is handed."""
