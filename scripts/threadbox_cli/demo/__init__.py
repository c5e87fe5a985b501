"""The sample day that `serve --demo` shows."""
