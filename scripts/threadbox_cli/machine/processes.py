"""Starting a program that never outlives this one, stopping it, and saying how it ended."""

import os
import signal
import subprocess
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import anyio
from anyio.abc import Process

from threadbox_cli.machine.printed_text import as_shown

MOST_ERROR_BYTES = 1_000_000
ERROR_TAIL_LENGTH = 4_000
GRACE_SECONDS = 5.0
_WATCHDOG = 'read group || exit; read _; kill -s TERM -- "-$group" && sleep 1 && kill -s KILL -- "-$group"'
"""Its input ends when this process does, also by kill -9. A program left behind would work with nobody watching."""


@asynccontextmanager
async def watched(command: Sequence[str], grace_seconds: float, **options: Any) -> AsyncIterator[Process]:
    """If it still runs when the block ends, it is stopped with all that it started."""
    nowhere = subprocess.DEVNULL
    with subprocess.Popen(
        ["/bin/sh", "-c", _WATCHDOG], 0, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, start_new_session=True
    ) as watchdog:
        assert watchdog.stdin
        with anyio.CancelScope(shield=True):
            process = await anyio.open_process(command, start_new_session=True, **options)
        try:
            watchdog.stdin.write(b"%d\n" % process.pid)
            yield process
        finally:
            if process.returncode is None:
                await stop_group(process, grace_seconds)
            watchdog.kill()


class Ran(NamedTuple):
    code: int
    output: str
    """Its end, as a terminal would have left it."""


async def run_to_its_end(command: Sequence[str], folder: Path, environment: Mapping[str, str], minutes: int) -> Ran:
    """For what may take long and print much. It has no terminal, so nothing in it can wait for a key."""
    with tempfile.TemporaryFile() as printed:
        streams = {"stdin": subprocess.DEVNULL, "stdout": printed, "stderr": printed}
        async with watched(command, GRACE_SECONDS, cwd=folder, env=environment, **streams) as process:
            with anyio.move_on_after(minutes * 60):
                await process.wait()
            code = process.returncode
        if code is None:
            code = -signal.SIGTERM
            printed.seek(0, os.SEEK_END)
            printed.write(f"\nIt was stopped after {minutes} minutes.".encode())
        printed.seek(max(0, printed.seek(0, os.SEEK_END) - MOST_ERROR_BYTES))
        return Ran(code, as_shown(printed.read().decode(errors="replace")).strip())


async def stop_group(process: Process, grace_seconds: float) -> None:
    with anyio.CancelScope(shield=True):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGTERM)
            # The whole group gets the time to tidy up, since a shell ends long before what it started.
            with anyio.move_on_after(grace_seconds):
                while True:
                    await anyio.sleep(0.05)
                    os.killpg(process.pid, 0)
            os.killpg(process.pid, signal.SIGKILL)
        await process.wait()


def ending(who: str, code: int, errors: bytes | bytearray) -> str:
    """With the last of its standard error, as a block of Markdown."""
    how = f"{who} failed with exit code {code}." if code >= 0 else f"{who} was killed by signal {-code}."
    shown = as_shown(errors[-MOST_ERROR_BYTES:].decode(errors="replace"))[-ERROR_TAIL_LENGTH:]
    return "\n".join([how, "", *(f"    {line}" for line in shown.splitlines())]).strip()
