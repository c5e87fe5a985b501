"""Telling Threadbox that this worker is online, and in which projects."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import anyio
import click

from threadbox_cli.machine.tasks import background
from threadbox_cli.server import api
from threadbox_cli.server.agents import MACHINE
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import FOR_EVER
from threadbox_cli.worker.options import Options
from threadbox_cli.worker.round import LEAVING_SECONDS

HEARTBEAT_SECONDS = 30


@asynccontextmanager
async def online(agent: AsyncClient, options: Options) -> AsyncIterator[list[str]]:
    """Gives the projects' ids."""
    announcement = api.announce_worker(worker=options.worker, machine=MACHINE, projects=list(options.folders))

    async def beat() -> None:
        while True:
            await anyio.sleep(HEARTBEAT_SECONDS)
            with suppress(click.ClickException):
                await agent.call(announcement)

    try:
        announced = await agent.call(announcement, FOR_EVER)
        async with background() as tasks:
            tasks.start_soon(beat)
            yield announced["project_ids"]
    finally:
        with anyio.move_on_after(LEAVING_SECONDS, shield=True), suppress(click.ClickException):
            await agent.call(announcement.given(online_seconds=0))
