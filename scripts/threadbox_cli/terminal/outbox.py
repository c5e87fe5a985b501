"""Sending the messages that hooks have left on disk, in order, once the server can be reached."""

import fcntl
from pathlib import Path

import anyio

from threadbox_cli.machine.notes import Json, Note
from threadbox_cli.server import api, post_text
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import PATIENTLY, Refused, Retries, Unreachable
from threadbox_cli.server.request import Request
from threadbox_cli.terminal.connection import Connection

PATIENCE_SECONDS = 86_400
"""After this the messages stay where they are, and go with the next one."""


async def send_all(connection: Connection) -> None:
    # Looking again after letting go, since a sender that found the lock taken has left its message to this one.
    while unsent(connection):
        with (connection.outbox / ".lock").open("wb") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return
            for path in unsent(connection):
                retries = Retries(PATIENCE_SECONDS)
                while path.exists():
                    try:
                        await _send(connection.folder, path)
                        path.unlink(missing_ok=True)
                    except Unreachable as error:
                        await anyio.sleep(retries.pause_after(error))


def unsent(connection: Connection) -> list[Path]:
    return sorted(connection.outbox.glob("[0-9]*"))


def refused(connection: Connection) -> list[Path]:
    return sorted(connection.outbox.glob("refused-*"))


async def _send(folder: Path, path: Path) -> None:
    # Read each time: the person may have connected again, or disconnected, while the server was away.
    connection, message = Connection.read(folder), Note(path).read()
    if not (connection and message):
        return
    agent = AsyncClient.at(connection.url, connection.token, PATIENTLY)
    # The words matter more than what they are filed under.
    for number, form in enumerate([message, message | dict.fromkeys(["subject", "project", "reply_to"])]):
        try:
            await _send_parts(agent, form, f"{path.name}{'+' * number}")
            return
        except Refused as refusal:
            if refusal.code == "unauthenticated":
                raise
            cause = refusal.message
    # Set aside, so that it neither holds up the others nor is lost. `threadbox doctor` names it.
    Note(path.with_name(f"refused-{path.name}")).write(message | {"refusal": cause}, durable=True)


async def _send_parts(agent: AsyncClient, message: Json, name: str) -> None:
    parts = post_text.parts(message["body"].strip())
    left = sum(map(len, parts))
    for part in parts:
        left -= len(part)
        this: Json = {"body": part, "outcome": None if left else message.get("outcome"), "request_id": f"{name} {left}"}
        await send_message(agent, api.send_message(**message | this))


async def send_message(agent: AsyncClient, request: Request[api.MessageSent]) -> str:
    """Returns the post's id. A task keeps its thread for ever, so an archived one is followed by another task's."""
    while True:
        try:
            return (await agent.call(request))["post_id"]
        except Refused as refusal:
            if request.arguments["reply_to"] and refusal.code in ("archived", "not_found", "forbidden"):
                request = request.given(reply_to=None)
            elif refusal.code == "archived":
                request = request.given(task_id=request.arguments["task_id"] + "+")
            else:
                raise
