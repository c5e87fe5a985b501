"""Reporting the states that one client's hooks note, and the end of a conversation whose process has gone."""

import time
from pathlib import Path

import anyio

from threadbox.common import limits
from threadbox.common.masking import masked
from threadbox_cli.machine import waiting_times
from threadbox_cli.machine.notes import Json, Note, digest
from threadbox_cli.machine.tasks import background
from threadbox_cli.server import api
from threadbox_cli.server.agents import MACHINE
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.lookout import Socket
from threadbox_cli.server.reporter import Reporter
from threadbox_cli.terminal.connection import Connection
from threadbox_cli.terminal.conversation import Conversation, is_there
from threadbox_cli.terminal.racing import REQUEST_TIMEOUT_SECONDS

TICK_SECONDS = 0.5
LINGER_SECONDS = waiting_times.seconds("linger", 3_600)
"""After the last conversation has ended, so that its last words can still be asked for."""


async def report(folder: Path) -> None:
    """It looks again after letting go, since a hook that found it running has left its note to it."""
    while (connection := Connection.read(folder)) and _notes(connection) and (lock := connection.lock_of("reporter")):
        with lock:
            await _watch(connection)


def _notes(connection: Connection) -> dict[Path, Json]:
    return {path: state for path in connection.states.glob("[!.]*") if (state := Note(path).read())}


async def _watch(connection: Connection) -> None:
    """Until nothing has happened for long, or the client has been connected anew."""
    agent = AsyncClient.at(connection.url, connection.token, REQUEST_TIMEOUT_SECONDS)
    reporter = Reporter(agent, digest(MACHINE, str(connection.folder)), lambda id: _open(connection, id))
    noted: dict[Path, Json] = {}
    async with background() as tasks:
        tasks.start_soon(reporter.run)
        Socket(agent, api.open_socket(work=True), tasks, reporter.report_now).want()
        busy_at = time.monotonic()
        while Connection.read(connection.folder) == connection and time.monotonic() - busy_at < LINGER_SECONDS:
            for path, written in _notes(connection).items():
                state, busy_at = written if is_there(written) else written | {"state": "ended"}, time.monotonic()
                if state != noted.get(path):
                    noted[path] = state
                    reporter.note(_reported(state), written["since"] if state["state"] == written["state"] else None)
                elif state["state"] == "ended" and reporter.is_up_to_date:
                    del noted[path]
                    path.unlink(missing_ok=True)
            await anyio.sleep(TICK_SECONDS)


def _reported(state: Json) -> api.ConversationArguments:
    """All that leaves the machine. The title is the start of a first prompt, which nobody meant to send."""
    named: api.ConversationArguments = {"id": state["session_id"], "client": state["client"], "state": state["state"]}
    return {**named, "title": masked(state["title"])[: limits.TITLE], "project": state["project"]}


def _open(connection: Connection, conversation_id: str) -> None:
    if conversation := Conversation.known(connection, conversation_id):
        conversation.open_in_the_inbox()
