"""What a round did, step by step, and what it used."""
