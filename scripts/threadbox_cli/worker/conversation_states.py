"""Showing which of this worker's conversations are there. Their threads say whether they run or are stopped.

Run as a program, it says that a worker which was killed has none left.
"""

import os
import secrets
import subprocess
import sys
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import anyio
import click

from threadbox_cli.machine.tasks import background
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import Client
from threadbox_cli.server.reporter import Reporter, farewell
from threadbox_cli.terminal.connection import python

LEAVING_SECONDS = 1.0
_AFTER_OUR_DEATH = ["/bin/sh", "-c", 'read _; exec "$@"', "sh"]
"""Its input ends when this process does, also by kill -9."""


class ConversationStates:
    def __init__(self, reporter: Reporter) -> None:
        self._reporter, self._holders = reporter, Counter[str]()

    @contextmanager
    def present(self, thread_id: str, *, is_a_round: bool) -> Iterator[None]:
        """A round and a running client each keep a conversation from having ended."""
        self._holders[thread_id] += 1
        if is_a_round:
            self._reporter.note({"id": thread_id, "state": "idle"})
        try:
            yield
        finally:
            self._holders[thread_id] -= 1
            if not self._holders[thread_id]:
                del self._holders[thread_id]
                self._reporter.note({"id": thread_id, "state": "ended"})


@asynccontextmanager
async def reported(agent: AsyncClient) -> AsyncIterator[ConversationStates]:
    name, nowhere = secrets.token_hex(8), subprocess.DEVNULL
    reporter, environment = Reporter(agent, name), os.environ | agent.blocking.environment
    command = [*_AFTER_OUR_DEATH, *python(__name__, name)]
    with subprocess.Popen(
        command,
        0,
        stdin=subprocess.PIPE,
        stdout=nowhere,
        stderr=nowhere,
        env=environment,
        cwd="/",
        start_new_session=True,
    ) as watchdog:
        try:
            async with background() as tasks:
                tasks.start_soon(reporter.run)
                yield ConversationStates(reporter)
        finally:
            watchdog.kill()
            with anyio.move_on_after(LEAVING_SECONDS, shield=True), suppress(click.ClickException):
                if reporter.has_reported:
                    await agent.call(farewell(name))


if __name__ == "__main__":
    Client.configured(None).call(farewell(sys.argv[1]))
