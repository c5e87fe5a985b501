"""Stopping a program that the worker started, and saying how it ended."""

import os
import signal
import subprocess
import time
from contextlib import suppress
from typing import IO

from threadbox_cli.machine.printed_text import as_shown

MOST_ERROR_BYTES = 1_000_000
ERROR_TAIL_LENGTH = 4_000


def stop_group(process: subprocess.Popen[bytes], grace_seconds: float) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGTERM)
        # The whole group gets the time to tidy up, since a shell ends long before what it started.
        deadline = time.monotonic() + grace_seconds
        while time.monotonic() < deadline:
            time.sleep(0.05)
            process.poll()
            os.killpg(process.pid, 0)
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def ending(who: str, code: int) -> str:
    return f"{who} failed with exit code {code}." if code >= 0 else f"{who} was killed by signal {-code}."


def tail(errors: IO[bytes]) -> str:
    """As a block of Markdown."""
    errors.seek(max(0, errors.seek(0, os.SEEK_END) - MOST_ERROR_BYTES))
    shown = as_shown(errors.read().decode(errors="replace"))[-ERROR_TAIL_LENGTH:]
    return "\n".join(f"    {line}" for line in shown.splitlines())
