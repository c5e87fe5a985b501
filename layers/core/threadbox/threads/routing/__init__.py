"""Which thread a message goes into."""
