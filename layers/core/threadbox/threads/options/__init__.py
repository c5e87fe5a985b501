"""An agent's model, effort and mode: what its client offers, and what its person chooses."""
