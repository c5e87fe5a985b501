"""A thread's files in a repository: its worktree, what each round did, and what the app is told of that."""
