"""Saying that something failed. The log may be on the very disk that is full, so nothing here raises."""

import os
import sqlite3
import sys
import traceback
from contextlib import suppress
from typing import NoReturn


def say(words: str) -> None:
    with suppress(Exception):
        print(words, file=sys.stderr, flush=True)


def cause_of(error: BaseException) -> str:
    """Only the disk's and the system's errors are quoted. The text of any other could hold a message."""
    if isinstance(error, sqlite3.Error):
        return str(error)
    return error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__


def report(name: str, error: BaseException) -> None:
    say(f"{name} failed ({cause_of(error)}).\n{''.join(traceback.format_tb(error.__traceback__))}".rstrip())


def stop_server(reason: str) -> NoReturn:
    say(f"Threadbox stopped: {reason}.")
    os._exit(1)
