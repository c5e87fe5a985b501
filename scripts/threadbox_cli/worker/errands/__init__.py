"""What a person asks a worker to do without a model. Each kind has a file."""
