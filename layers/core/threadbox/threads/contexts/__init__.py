"""The page, file or pull request that a thread is about."""
