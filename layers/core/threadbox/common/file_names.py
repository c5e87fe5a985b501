"""The names of files that the server and a worker must both know."""

PROJECT_FILE = ".threadbox.toml"
DIFF_FILE = "changes.diff"
