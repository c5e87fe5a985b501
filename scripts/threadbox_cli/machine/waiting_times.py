"""Waiting times that a test may shorten, as with THREADBOX_TEST_SECONDS="lease=10 undo=3"."""

import os

SETTING = "THREADBOX_TEST_SECONDS"


def seconds(name: str, usually: float) -> float:
    # A variable, since it must reach the hooks that an agent client starts.
    given = dict(each.partition("=")[::2] for each in os.environ.get(SETTING, "").split())
    return float(given.get(name, usually))
