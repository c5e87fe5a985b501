"""The signatures, tokens and formats that providers are built from."""
