"""Telling whoever watches a command what it is doing."""

import sys
from contextlib import suppress


def say(words: str) -> None:
    """A log on a full disk, or a terminal that has gone, stops no work."""
    with suppress(OSError):
        print(words, file=sys.stderr, flush=True)
