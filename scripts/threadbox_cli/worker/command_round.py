"""Running a plain command for each round."""

import os
import tempfile
from collections.abc import Callable
from contextlib import AsyncExitStack, ExitStack
from typing import IO, NamedTuple

from threadbox_cli.clients.driver import Failure
from threadbox_cli.machine import processes
from threadbox_cli.machine.bounded_words import BoundedWords
from threadbox_cli.machine.printed_text import as_shown
from threadbox_cli.server import api
from threadbox_cli.server.post_text import earlier_posts, with_history
from threadbox_cli.worker.options import Options
from threadbox_cli.worker.round import Round
from threadbox_cli.worker.thread_folder import ThreadFolder

MOST_BYTES_READ = 10_000_000
"""More than is posted, since a progress bar prints much and shows little."""


class PlainCommand(NamedTuple):
    me: api.ProfileView
    options: Options

    async def takes(self, offer: api.WorkView, thread: ThreadFolder) -> bool:
        return offer["errand"] is None

    def take_turn(self, offer: api.WorkView, thread: ThreadFolder, hold: ExitStack) -> None:
        """It runs one round at a time, and knows no folder."""

    async def run_errand(self, errand: api.OfferedErrand, thread: ThreadFolder) -> None:
        """It takes none."""

    async def catch_up(self, thread: ThreadFolder) -> None:
        """It records no changes."""

    async def keep_up(self, on_done: Callable[[], object]) -> None:
        """It has no worktree."""

    async def work(self, round: Round) -> None:
        words = with_history(round.claimed, await earlier_posts(round.agent, round.claimed), self.me)
        place = {"THREADBOX_THREAD_ID": round.thread.thread_id, "THREADBOX_ROUND_ID": round.id}
        environment = os.environ | round.agent.blocking.environment | place
        async with AsyncExitStack() as held:
            # Files and not pipes: a command that never reads its input, or prints a lot, cannot stall.
            given, out, errors = (held.enter_context(tempfile.TemporaryFile()) for _ in range(3))  # noqa: SIM115
            given.write(words.encode())
            given.seek(0)
            streams = {"stdin": given, "stdout": out, "stderr": errors}
            try:
                command = processes.watched(self.options.command, processes.GRACE_SECONDS, env=environment, **streams)
                process = await held.enter_async_context(command)
            except OSError as error:
                raise Failure(f"The command could not start: {error.strerror}.") from None
            if code := await process.wait():
                errors.seek(max(0, errors.seek(0, os.SEEK_END) - processes.MOST_ERROR_BYTES))
                ending = processes.ending("The command", code, errors.read())
                round.end_with(f"{ending}\n\n{_output(out)}".rstrip(), failed=True)
            else:
                round.end_with(_output(out))


def _output(file: IO[bytes]) -> str:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    shown = as_shown(file.read(MOST_BYTES_READ).decode(errors="replace"))
    return str(BoundedWords(shown, left_out=max(0, size - MOST_BYTES_READ)))
