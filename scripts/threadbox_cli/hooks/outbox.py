"""Sending the messages that hooks have left on disk, in order, once the server can be reached."""

import fcntl
from functools import partial
from pathlib import Path

from threadbox.common import limits, text
from threadbox_cli.server.client import Client, Refused, persistently
from threadbox_cli.terminal.connection import Connection, Json
from threadbox_cli.terminal.conversation import Note, well_formed
from threadbox_cli.terminal.messages import send_message

PATIENCE_SECONDS = 86_400
"""After this the messages stay where they are, and go with the next one."""


def send_all(connection: Connection) -> None:
    folder = connection.folder / "outbox"
    # Looking again after letting go, since a sender that found the lock taken has left its message to this one.
    while _unsent(folder):
        with (folder / ".lock").open("wb") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return
            for path in _unsent(folder):
                persistently(partial(_send, connection.folder, path), PATIENCE_SECONDS)
                path.unlink(missing_ok=True)


def _unsent(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9]*"))


def _send(folder: Path, path: Path) -> None:
    # Read each time: the person may have connected again, or disconnected, while the server was away.
    connection, message = Connection.read(folder), Note(path).read()
    if not (connection and message):
        return
    agent = Client.at(connection.url, connection.token)
    try:
        _send_in_parts(agent, message, path.name)
    except Refused as refusal:
        if refusal.code == "unauthenticated":
            raise
        # Set aside, so that it neither holds up the others nor is lost.
        path.rename(path.with_name(f"refused-{path.name}"))


def _send_in_parts(agent: Client, message: Json, name: str) -> None:
    rest = well_formed(message["body"]).strip()
    while rest:
        part = text.fitting(rest, limits.BODY_BYTES)
        rest = rest[len(part) :]
        if part.strip():
            this = {"body": part, "outcome": None if rest else message.get("outcome")}
            send_message(agent, message | this | {"request_id": f"{name} {len(rest)}"})
