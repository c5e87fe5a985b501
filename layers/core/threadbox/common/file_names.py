"""The names of files that the server and a worker must both know."""

PROJECT_FILE = ".threadbox.toml"
"""Also the tool of a worker's request to run a project's own command."""
DIFF_FILE = "changes.diff"
