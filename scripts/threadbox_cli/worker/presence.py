"""Telling Threadbox that this worker is online, in which projects, and which threads wait for a folder."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import islice

import anyio
import click

from threadbox.common import limits, names
from threadbox_cli.machine.tasks import background
from threadbox_cli.repository import worktrees
from threadbox_cli.repository.project_name import printable
from threadbox_cli.server import api
from threadbox_cli.server.agents import MACHINE
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import FOR_EVER
from threadbox_cli.server.request import Request
from threadbox_cli.worker.options import Options
from threadbox_cli.worker.round import LEAVING_SECONDS

HEARTBEAT_SECONDS = 30


class Presence:
    def __init__(self, agent: AsyncClient, options: Options) -> None:
        self._agent, self._held_up = agent, dict[str, str]()
        self._announcement = api.announce_worker(worker=options.worker, machine=MACHINE, projects=list(options.folders))
        self._with_branches = options.folders if options.worktrees else {}

    @asynccontextmanager
    async def online(self) -> AsyncIterator[list[str]]:
        """Gives the projects' ids."""
        try:
            announced = await self._agent.call(await self._as_it_is_now(), FOR_EVER)
            async with background() as tasks:
                tasks.start_soon(self._beat)
                yield announced["project_ids"]
        finally:
            with anyio.move_on_after(LEAVING_SECONDS, shield=True), suppress(click.ClickException):
                await self._agent.call(self._announcement.given(online_seconds=0))

    async def say_held_up(self, held_up: dict[str, str]) -> None:
        """By each thread that waits, the one that has its folder."""
        if held_up != self._held_up:
            self._held_up = dict(held_up)
            await self._announce()

    async def _beat(self) -> None:
        while True:
            await anyio.sleep(HEARTBEAT_SECONDS)
            await self._announce()

    async def _announce(self) -> None:
        with suppress(click.ClickException):
            await self._agent.call(await self._as_it_is_now())

    async def _as_it_is_now(self) -> Request[api.WorkerAnnounced]:
        branches = {
            project: [each for each in await worktrees.recent_branches(path, limits.BRANCHES) if _is_a_name(each)]
            for project, path in self._with_branches.items()
        }
        return self._announcement.given(held_up=dict(islice(self._held_up.items(), limits.WATCHED)), branches=branches)


def _is_a_name(branch: str) -> bool:
    return names.is_name(branch) and branch == printable(branch).strip()
