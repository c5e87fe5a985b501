"""A second client of the app server that Codex's terminal talks to."""

import itertools
import json
import queue
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection, unix_connect

from threadbox import __version__
from threadbox_cli.hooks.connection import Json

HELLO = {"clientInfo": {"name": "threadbox", "version": __version__}, "capabilities": {"experimentalApi": True}}
CALL_SECONDS = 30
CLOSED = "closed"


class Failed(Exception):
    pass


@contextmanager
def connected(codex_home: Path) -> Iterator["AppServer"]:
    path = codex_home / "app-server-control" / "app-server-control.sock"
    with unix_connect(str(path), uri="ws://localhost/rpc", compression=None, max_size=None) as socket:
        yield AppServer(socket)


class AppServer:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._ids = itertools.count(1)
        self._calls: dict[int, Future[Json]] = {}
        self.incoming: queue.Queue[Json] = queue.Queue()
        """Its requests and notifications in order, and last of all the method CLOSED."""
        threading.Thread(target=self._read, daemon=True).start()
        self.call("initialize", **HELLO)
        self._send({"method": "initialized"})

    def call(self, method: str, **params: Any) -> Json:
        result: Future[Json] = Future()
        self._calls[call_id := next(self._ids)] = result
        self._send({"id": call_id, "method": method, "params": params})
        try:
            return result.result(CALL_SECONDS)
        except TimeoutError:
            raise Failed(f"Codex did not answer {method}.") from None

    def respond(self, request_id: int | str, result: Json) -> None:
        self._send({"id": request_id, "result": result})

    def _send(self, message: Json) -> None:
        try:
            self._socket.send(json.dumps(message))
        except ConnectionClosed:
            raise Failed("Codex has exited.") from None

    def _read(self) -> None:
        with suppress(ConnectionClosed):
            for message in map(json.loads, self._socket):
                if "method" in message:
                    self.incoming.put(message)
                elif "error" in message:
                    self._calls.pop(message["id"]).set_exception(Failed(message["error"]["message"]))
                else:
                    self._calls.pop(message["id"]).set_result(message["result"])
        self.incoming.put({"method": CLOSED, "params": {}})
