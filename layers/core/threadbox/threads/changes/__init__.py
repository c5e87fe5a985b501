"""What a thread has changed in a repository, and the errands that its person asks of its worker."""
