"""The workers that `threadbox serve` runs beside its server."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import anyio

from threadbox_cli.clients import registry
from threadbox_cli.machine import processes
from threadbox_cli.machine.log import say
from threadbox_cli.server.agents import acting_as_worker, make_default_if_none
from threadbox_cli.server.client import Client

THREADBOX = [sys.executable, "-E", "-P", "-m", "threadbox_cli"]
STOP_SECONDS = 15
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


def signed_on(person: Client, worker: OwnWorker, data: Path) -> dict[str, str]:
    """Its environment. An agent can read that, so it holds the agent's token and never the person's."""
    agent = acting_as_worker(person, worker.name, data)
    make_default_if_none(person, agent)
    return os.environ | agent.environment


async def keep_running(worker: OwnWorker, environment: dict[str, str], data: Path) -> None:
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
