"""Telling Threadbox that this worker is online, and in which projects."""

import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

import click

from threadbox.common import limits
from threadbox_cli.server.client import Client, Refused, persistently
from threadbox_cli.terminal.conversation import digest

HEARTBEAT_SECONDS = 30
MACHINE = socket.gethostname().removesuffix(".local")[: limits.NAME]


@contextmanager
def online(agent: Client, identity: object, projects: Sequence[str] = ()) -> Iterator[list[str]]:
    """Gives the projects' ids."""
    announce = partial(agent.post, "/api/workers", worker=digest(MACHINE, identity), machine=MACHINE, projects=projects)
    stopped = threading.Event()

    def beat() -> None:
        while not stopped.wait(HEARTBEAT_SECONDS):
            with suppress(click.ClickException):
                announce()

    try:
        project_ids = persistently(announce)["project_ids"]
    except Refused as refusal:
        # A server from before workers announced themselves can still be served by a plain command.
        if projects or refusal.code != "not_found":
            raise
        project_ids = []
    threading.Thread(target=beat, daemon=True).start()
    try:
        yield project_ids
    finally:
        stopped.set()
        with suppress(click.ClickException):
            announce(online_seconds=0)
