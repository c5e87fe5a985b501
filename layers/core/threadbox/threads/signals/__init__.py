"""Who is to be told of a post, and whether that still holds."""
