"""Each subcommand: its flags, its output and its exit code."""
