"""A client of Codex's app server: the one that its terminal talks to, or one that a worker started."""

import itertools
import json
import queue
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import unix_connect

from threadbox import __version__
from threadbox_cli.terminal.connection import Json

HELLO = {"clientInfo": {"name": "threadbox", "version": __version__}, "capabilities": {"experimentalApi": True}}
CALL_SECONDS = 30
CLOSED = "closed"


class Failed(Exception):
    def __init__(self, message: str, *, has_exited: bool = False) -> None:
        super().__init__(message)
        self.has_exited = has_exited


class Unanswered(Failed):
    pass


class Wire(Protocol):
    def send(self, message: str, /) -> None: ...

    def __iter__(self) -> Iterator[str | bytes]: ...


@contextmanager
def connected(codex_home: Path) -> Iterator["AppServer"]:
    path = codex_home / "app-server-control" / "app-server-control.sock"
    with unix_connect(str(path), uri="ws://localhost/rpc", compression=None, max_size=None) as socket:
        yield AppServer(socket)


class AppServer:
    def __init__(self, wire: Wire) -> None:
        self._wire, self._has_exited = wire, False
        self._ids = itertools.count(1)
        self._calls: dict[int, Future[Json]] = {}
        self.incoming: queue.Queue[Json] = queue.Queue()
        """Its requests and notifications in order, and last of all the method CLOSED."""
        threading.Thread(target=self._read, daemon=True).start()
        self.call("initialize", **HELLO)
        self._send({"method": "initialized"})

    def start(self, method: str, **params: Any) -> Future[Json]:
        result: Future[Json] = Future()
        self._calls[call_id := next(self._ids)] = result
        self._send({"id": call_id, "method": method, "params": params})
        return result

    def call(self, method: str, **params: Any) -> Json:
        result = self.start(method, **params)
        if self._has_exited and not result.done():
            raise _exited()
        try:
            return result.result(CALL_SECONDS)
        except TimeoutError:
            raise Unanswered(f"Codex did not answer {method}.") from None

    def respond(self, request_id: int | str, result: Json) -> None:
        self._send({"id": request_id, "result": result})

    def refuse(self, request_id: int | str) -> None:
        self._send({"id": request_id, "error": {"code": -32601, "message": "Threadbox cannot answer this request."}})

    def _send(self, message: Json) -> None:
        try:
            self._wire.send(json.dumps(message))
        except ConnectionClosed:
            raise _exited() from None

    def _read(self) -> None:
        with suppress(ConnectionClosed):
            for message in map(json.loads, self._wire):
                if "method" in message:
                    self.incoming.put(message)
                elif "error" in message:
                    self._calls.pop(message["id"]).set_exception(Failed(message["error"]["message"]))
                else:
                    self._calls.pop(message["id"]).set_result(message["result"])
        self._has_exited = True
        for unanswered in list(self._calls.values()):
            unanswered.set_exception(_exited())
        self.incoming.put({"method": CLOSED, "params": {}})


def _exited() -> Failed:
    return Failed("Codex has exited.", has_exited=True)
