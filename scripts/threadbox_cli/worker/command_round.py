"""Running a plain command for one round."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from functools import partial
from typing import IO

from threadbox_cli.machine import processes
from threadbox_cli.machine.printed_text import as_shown
from threadbox_cli.server.client import Client, persistently
from threadbox_cli.server.post_text import earlier_posts, with_history
from threadbox_cli.terminal.connection import Json
from threadbox_cli.worker.lease import Lease

GRACE_SECONDS = 5.0
MOST_OUTPUT_BYTES = 1_000_000
MOST_BYTES_READ = 10_000_000
"""More than is posted, since a progress bar prints much and shows little."""


def run(agent: Client, profile: Json, claimed: Json, lease_seconds: int, command: Sequence[str]) -> None:
    lease = Lease(agent, claimed, lease_seconds)
    with lease.taken():
        words = with_history(claimed, persistently(partial(earlier_posts, agent, claimed)), profile)
        body, failed = _result_of(agent, words, lease, command)
        lease.finish(body, failed=failed)


def _result_of(agent: Client, words: str, lease: Lease, command: Sequence[str]) -> tuple[str, bool]:
    # Files and not pipes: a command that never reads its input, or prints a lot, cannot stall.
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        given.write(words.encode())
        given.seek(0)
        environment = os.environ | agent.environment | {"THREADBOX_THREAD_ID": lease.thread_id}
        try:
            process = subprocess.Popen(
                command, stdin=given, stdout=out, stderr=errors, env=environment, start_new_session=True
            )
        except OSError as error:
            return f"The command could not start: {error.strerror}.", True
        try:
            lease.hold(lambda: process.poll() is not None)
        finally:
            if process.poll() is None:
                processes.stop_group(process, GRACE_SECONDS)
        if process.returncode == 0:
            return _output(out), False
        parts = [processes.ending("The command", process.returncode), processes.tail(errors), _output(out)]
        return "\n\n".join(filter(None, parts)), True


def _output(file: IO[bytes]) -> str:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    shown = as_shown(file.read(MOST_BYTES_READ).decode(errors="replace")).encode()
    printed = shown[:MOST_OUTPUT_BYTES].decode(errors="ignore").rstrip()
    left_out = max(0, size - MOST_BYTES_READ) + max(0, len(shown) - MOST_OUTPUT_BYTES)
    return f"{printed}\n\n({left_out:,} more bytes of output are left out.)" if left_out > 0 else printed
