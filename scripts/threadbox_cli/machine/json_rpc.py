"""Calls in both directions, as Codex's app server and the Agent Client Protocol make them."""

import itertools
from collections.abc import Callable
from typing import NamedTuple, Protocol

import anyio
from anyio.streams.memory import MemoryObjectSendStream

from threadbox_cli.machine.notes import Json

NO_SUCH_METHOD = -32601

RequestId = int | str


class Incoming(NamedTuple):
    method: str
    params: Json = {}
    request_id: RequestId | None = None
    """None for a notification."""


class Wire(Protocol):
    async def send(self, message: Json) -> None: ...

    async def receive(self) -> Json | None: ...


class JsonRpc:
    def __init__(self, wire: Wire) -> None:
        self._wire, self._has_gone, self._ids = wire, False, itertools.count(1)
        self._calls: dict[int, MemoryObjectSendStream[Json]] = {}

    async def call(self, method: str, params: Json) -> Json:
        """The whole answer, with its result or its error. It is empty if the other side has gone."""
        call_id, (answering, answers) = next(self._ids), anyio.create_memory_object_stream[Json](1)
        self._calls[call_id] = answering
        try:
            with answering, answers:
                await self._wire.send({"id": call_id, "method": method, "params": params})
                return {} if self._has_gone and call_id in self._calls else await answers.receive()
        finally:
            self._calls.pop(call_id, None)

    async def respond(self, request: Incoming, result: Json) -> None:
        await self._wire.send({"id": request.request_id, "result": result})

    async def refuse(self, request: Incoming) -> None:
        error = {"code": NO_SUCH_METHOD, "message": "Threadbox cannot answer this request."}
        await self._wire.send({"id": request.request_id, "error": error})

    async def read(self, hear: Callable[[Incoming], object]) -> None:
        """Until the other side has gone. What it says before an answer is heard before that call returns."""
        while (message := await self._wire.receive()) is not None:
            match message:
                case {"method": str(method)}:
                    hear(Incoming(method, message.get("params") or {}, message.get("id")))
                case {"id": int(call_id), "result": _} | {"id": int(call_id), "error": _} if call_id in self._calls:
                    self._calls.pop(call_id).send_nowait(message)
        self._has_gone = True
        while self._calls:
            self._calls.popitem()[1].send_nowait({})
