"""Repairing text that is not valid Unicode. It imports nothing, since hooks use it."""


def well_formed(text: str) -> str:
    """Clients and providers cut text between the halves of a character. Such a half becomes a question mark."""
    return text.encode(errors="replace").decode()
