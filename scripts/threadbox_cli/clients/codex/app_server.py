"""A client of Codex's app server: the one that its terminal talks to, or one that was started here."""

import itertools
import json
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self

import anyio
from anyio.abc import TaskGroup
from anyio.streams.memory import MemoryObjectSendStream
from websockets.asyncio.client import ClientConnection, unix_connect
from websockets.exceptions import ConnectionClosed

from threadbox import __version__
from threadbox_cli.machine.notes import Json
from threadbox_cli.machine.tasks import background

PROGRAM = ["codex", "app-server"]
CALL_SECONDS = 30
CLOSED = "closed"

RequestId = int | str


class Failed(Exception):
    pass


class Refused(Failed):
    pass


class Gone(Failed):
    pass


class Incoming(NamedTuple):
    method: str
    params: Json = {}
    request_id: RequestId | None = None
    """None for a notification."""


class Wire(Protocol):
    async def send(self, message: Json) -> None: ...

    async def receive(self) -> Json | None: ...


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
        self._wire, self._has_gone, self._ids = wire, False, itertools.count(1)
        self._calls: dict[int, MemoryObjectSendStream[Json]] = {}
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
        call_id, (answering, answers) = next(self._ids), anyio.create_memory_object_stream[Json](1)
        self._calls[call_id] = answering
        try:
            await self._wire.send({"id": call_id, "method": method, "params": params})
            with answering, answers, anyio.fail_after(CALL_SECONDS):
                answer = {} if self._has_gone and call_id in self._calls else await answers.receive()
        except TimeoutError:
            raise Failed(f"Codex did not answer {method}.") from None
        finally:
            self._calls.pop(call_id, None)
        if "result" not in answer:
            raise Refused(answer["error"]["message"]) if answer else Gone("Codex has exited.")
        return dict(answer["result"] or {})

    async def respond(self, request: Incoming, result: Json, *, with_words: str | None = None) -> None:
        """No result has room for a reason, so any words go first, as a message into the running turn."""
        if with_words:
            with suppress(Failed):
                turn = {"threadId": request.params["threadId"], "expectedTurnId": request.params["turnId"]}
                await self.call("turn/steer", **turn, input=as_input(with_words))
        await self._wire.send({"id": request.request_id, "result": result})

    async def refuse(self, request: Incoming) -> None:
        error = {"code": -32601, "message": "Threadbox cannot answer this request."}
        await self._wire.send({"id": request.request_id, "error": error})

    async def _read(self) -> None:
        while (message := await self._wire.receive()) is not None:
            match message:
                case {"method": str(method)}:
                    self.arriving.send_nowait(Incoming(method, message.get("params") or {}, message.get("id")))
                case {"id": int(call_id), "result": _} | {"id": int(call_id), "error": _} if call_id in self._calls:
                    self._calls.pop(call_id).send_nowait(message)
        self._has_gone = True
        while self._calls:
            self._calls.popitem()[1].send_nowait({})
        self.arriving.send_nowait(Incoming(CLOSED))


def as_input(words: str) -> list[Json]:
    return [{"type": "text", "text": words}]
