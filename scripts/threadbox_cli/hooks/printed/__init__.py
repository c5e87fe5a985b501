"""The simpler hooks that `threadbox connect claude` prints for people who set up by hand."""
