"""A client of Codex's app server: the one that its terminal talks to, or one that was started here."""

import json
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

import anyio
from anyio.abc import TaskGroup
from websockets.asyncio.client import ClientConnection, unix_connect
from websockets.exceptions import ConnectionClosed

from threadbox import __version__
from threadbox_cli.machine.json_rpc import Incoming, JsonRpc, Wire
from threadbox_cli.machine.notes import Json
from threadbox_cli.machine.tasks import background

PROGRAM = ["codex", "app-server"]
CALL_SECONDS = 30
CLOSED = "closed"


class Failed(Exception):
    pass


class Refused(Failed):
    pass


class Gone(Failed):
    pass


class _SocketWire(NamedTuple):
    socket: ClientConnection

    async def send(self, message: Json) -> None:
        with suppress(ConnectionClosed):
            await self.socket.send(json.dumps(message))

    async def receive(self) -> Json | None:
        with suppress(ConnectionClosed):
            return dict(json.loads(await self.socket.recv()))
        return None


@asynccontextmanager
async def connected(codex_home: Path) -> AsyncIterator["AppServer"]:
    path = codex_home / "app-server-control" / "app-server-control.sock"
    options: Json = {"uri": "ws://localhost/rpc", "compression": None, "max_size": None}
    async with unix_connect(str(path), **options) as socket, background() as tasks:
        yield await AppServer.greeted(_SocketWire(socket), tasks)


class AppServer:
    def __init__(self, wire: Wire) -> None:
        self._rpc = JsonRpc(wire)
        self.arriving, self.incoming = anyio.create_memory_object_stream[Incoming](math.inf)
        """Its requests and notifications in order, and last of all the method CLOSED."""

    @classmethod
    async def greeted(cls, wire: Wire, tasks: TaskGroup) -> Self:
        server = cls(wire)
        tasks.start_soon(server._read)
        us = {"name": "threadbox", "version": __version__}
        await server.call("initialize", clientInfo=us, capabilities={"experimentalApi": True})
        await wire.send({"method": "initialized"})
        return server

    async def call(self, method: str, **params: Any) -> Json:
        try:
            with anyio.fail_after(CALL_SECONDS):
                answer = await self._rpc.call(method, params)
        except TimeoutError:
            raise Failed(f"Codex did not answer {method}.") from None
        if "result" not in answer:
            raise Refused(answer["error"]["message"]) if answer else Gone("Codex has exited.")
        return dict(answer["result"] or {})

    async def respond(self, request: Incoming, result: Json, *, with_words: str | None = None) -> None:
        """No result has room for a reason, so any words go first, as a message into the running turn."""
        if with_words:
            with suppress(Failed):
                turn = {"threadId": request.params["threadId"], "expectedTurnId": request.params["turnId"]}
                await self.call("turn/steer", **turn, input=as_input(with_words))
        await self._rpc.respond(request, result)

    async def refuse(self, request: Incoming) -> None:
        await self._rpc.refuse(request)

    async def _read(self) -> None:
        await self._rpc.read(self.arriving.send_nowait)
        self.arriving.send_nowait(Incoming(CLOSED))


def as_input(words: str) -> list[Json]:
    return [{"type": "text", "text": words}]
