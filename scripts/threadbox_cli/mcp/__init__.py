"""`threadbox mcp`: the server's tools over standard input and output."""
