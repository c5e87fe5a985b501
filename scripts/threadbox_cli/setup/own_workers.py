"""The workers that `threadbox serve` runs beside its server."""

import os
import shutil
import subprocess
import sys
import time
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import anyio
import click

from threadbox_cli.clients import registry
from threadbox_cli.machine import processes
from threadbox_cli.machine.log import say
from threadbox_cli.server import api
from threadbox_cli.server.agents import acting_as_worker, make_default_if_none
from threadbox_cli.server.client import Client

THREADBOX = [sys.executable, "-E", "-P", "-m", "threadbox_cli"]
START_SECONDS, STOP_SECONDS = 10, 15
HAD_STARTED_AFTER_SECONDS = 60


class OwnWorker(NamedTuple):
    name: str
    folders: Sequence[Path]
    how: Sequence[str]
    """The last words of its `threadbox work`."""


def for_installed_clients(folders: Sequence[Path]) -> list[OwnWorker]:
    drivers = {client: registry.driver(client) for client in registry.having("driver")}
    return [
        OwnWorker(driver.name, folders, ["--with", client])
        for client, driver in drivers.items()
        if driver.program and shutil.which(driver.program[0])
    ]


def how_to_install() -> list[str]:
    drivers = map(registry.driver, registry.having("driver"))
    return [f"{each.name}: npm install --global {each.package}" for each in drivers if each.package]


def can_open_a_browser() -> bool:
    """Without a desktop, Python would open a text browser in this terminal."""
    has_a_desktop = sys.platform == "darwin" or bool(os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"})
    return "BROWSER" in os.environ or (has_a_desktop and "SSH_CONNECTION" not in os.environ)


async def run(workers: list[OwnWorker], person: Client, data: Path, page: str | None) -> None:
    """The page opens once one is online, or it would say that no agent takes tasks."""
    async with anyio.create_task_group() as tasks:
        for each in workers:
            try:
                environment = await anyio.to_thread.run_sync(_signed_on, person, each, data)
            except (click.ClickException, OSError) as error:
                click.echo(f"The worker for {each.name} could not start. {error}", err=True)
            else:
                tasks.start_soon(_keep_running, each, environment, data)
        if page:
            with anyio.move_on_after(START_SECONDS), suppress(click.ClickException):
                while workers and not (await anyio.to_thread.run_sync(person.call, api.list_workers()))["items"]:
                    await anyio.sleep(0.2)
            await anyio.to_thread.run_sync(webbrowser.open, page, abandon_on_cancel=True)


def _signed_on(person: Client, worker: OwnWorker, data: Path) -> dict[str, str]:
    """Its environment. An agent can read that, so it holds the agent's token and never the person's."""
    agent = acting_as_worker(person, worker.name, data)
    make_default_if_none(person, agent)
    return os.environ | agent.environment


async def _keep_running(worker: OwnWorker, environment: dict[str, str], data: Path) -> None:
    """One that stops at once, as it does when its agent has been revoked, is not started again."""
    command = [*THREADBOX, "work", f"--data={data}", "--worktree", *(f"--dir={each}" for each in worker.folders)]
    streams = {"stdin": subprocess.DEVNULL, "stdout": None, "stderr": None}
    while True:
        began_at = time.monotonic()
        async with processes.watched([*command, *worker.how], STOP_SECONDS, env=environment, **streams) as process:
            await process.wait()
        if time.monotonic() - began_at < HAD_STARTED_AFTER_SECONDS:
            return say(f"The worker for {worker.name} has stopped. Restart Threadbox to start it again.")
        await anyio.sleep(1)
