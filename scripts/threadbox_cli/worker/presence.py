"""Telling Threadbox that this worker is online, what it offers, and which threads wait for a folder."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import islice

import anyio
import click

from threadbox.common import limits, names
from threadbox_cli.machine.log import say
from threadbox_cli.machine.tasks import background
from threadbox_cli.repository import worktrees
from threadbox_cli.repository.project_name import printable
from threadbox_cli.server import api
from threadbox_cli.server.agents import MACHINE
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import FOR_EVER, Refused, Unreachable
from threadbox_cli.server.request import Request
from threadbox_cli.worker.options import Options
from threadbox_cli.worker.round import LEAVING_SECONDS

HEARTBEAT_SECONDS = 30


class Presence:
    def __init__(self, agent: AsyncClient, options: Options) -> None:
        self._agent, self._held_up = agent, dict[str, str]()
        client = options.driver.terminal_name if options.driver else None
        self._announcement = api.announce_worker(
            worker=options.worker, machine=MACHINE, projects=list(options.folders), client=client
        )
        self._menus, self._unsent, self._has_news = dict[str, api.Menu](), set[str](), anyio.Event()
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

    def menu_of(self, project: str) -> api.Menu:
        return self._menus.get(project, {})

    def offer(self, project: str, menu: api.Menu) -> None:
        if menu != self._menus.get(project):
            self._menus[project] = menu
            self._unsent.add(project)
            self._has_news.set()

    def note_limits(self, usage_limits: list[api.UsageLimit]) -> None:
        """They go with the next beat, unless one is used up."""
        self._announcement = self._announcement.given(usage_limits=usage_limits[: limits.QUESTIONS])
        if any(each["used_percent"] == 100 for each in usage_limits):
            self._has_news.set()

    async def _beat(self) -> None:
        while True:
            with anyio.move_on_after(HEARTBEAT_SECONDS):
                await self._has_news.wait()
            self._has_news = anyio.Event()
            if not self._unsent:
                await self._announce()
            for project in list(self._unsent):
                await self._announce_menu(project)

    async def _announce_menu(self, project: str) -> None:
        announcement = await self._as_it_is_now()
        self._unsent.remove(project)
        try:
            await self._agent.call(announcement.given(menus={project: self._menus[project]}))
        except Unreachable:
            self._unsent.add(project)
        except Refused as refusal:
            say(f"What the client offers in {project} cannot be shown. {refusal.message}")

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
