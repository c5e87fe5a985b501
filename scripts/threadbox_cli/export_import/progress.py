"""Showing how far a long job has got, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

SHOWN_EVERY_SECONDS = 0.2
LOGGED_EVERY_SECONDS = 10


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """A terminal gets one line that changes, and a log a line now and then."""
    live, done, shown_at = sys.stderr.isatty(), 0, time.monotonic()

    def show(*, last: bool) -> None:
        line = f"{label}: {done:,}" + ("" if total is None else f" of {total:,}")
        click.echo(f"\r{line}" if live else line, err=True, nl=last or not live)

    def advance(by: int) -> None:
        nonlocal done, shown_at
        done += by
        if time.monotonic() - shown_at >= (SHOWN_EVERY_SECONDS if live else LOGGED_EVERY_SECONDS):
            shown_at = time.monotonic()
            show(last=False)

    try:
        yield advance
    finally:
        show(last=True)
