"""Knowing when to look: at once when the server's socket says so, and by polling where there is no socket."""

import math
import ssl
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, Self

import click
import truststore
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from threadbox_cli.machine import waiting_times
from threadbox_cli.server.client import Client

NET_SECONDS = 120.0
"""Between looks that no nudge asked for. They catch a nudge that was lost."""
WORK_NET_SECONDS = 30.0
"""Input that an abandoned wait took can be claimed from a set time, which no nudge announces."""
INDEX_LAG_SECONDS = 1.0
FIRST_PAUSE_SECONDS = 0.2
LONGEST_PAUSE_SECONDS = 5.0
LONGEST_RETRY_SECONDS = 120.0
PING_SECONDS = waiting_times.seconds("ping", 60)
"""API Gateway drops a connection after ten silent minutes, and some networks do much sooner."""
AWAKE_CHECK_SECONDS = 5.0


class Lookout:
    """Look first, then `wait` and look again. What happened while a socket was down is found when the next opens."""

    def __init__(
        self,
        client: Client,
        *,
        net_seconds: float = NET_SECONDS,
        longest_pause: float = LONGEST_PAUSE_SECONDS,
        on_nudge: Callable[[], object] = lambda: None,
        **interest: Any,
    ) -> None:
        """`interest` holds the arguments of open_socket."""
        self.interest = interest
        self._client, self._net_seconds, self._longest_pause = client, net_seconds, longest_pause
        self._on_nudge, self.was_nudged = on_nudge, False
        self._nudged, self._closed = threading.Event(), threading.Event()
        self._socket: ClientConnection | None = None
        self._listener: threading.Thread | None = None
        self._pause, self._looked_at, self._due_at = FIRST_PAUSE_SECONDS, time.time(), math.inf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def wait(self, at_most: float = math.inf) -> bool:
        """Returns whether it is time to look."""
        if self._listener is None:
            self._listener = threading.Thread(target=self._listen, daemon=True)
            self._listener.start()
        # By the wall clock, which goes on while a laptop sleeps.
        pause = self._net_seconds if self._socket else self._pause
        left = min(self._looked_at + pause - time.time(), self._due_at - time.time(), pause)
        self.was_nudged = self._nudged.wait(max(0, min(left, at_most)))
        if left > at_most and not self.was_nudged:
            return False
        self._nudged.clear()
        self._pause = min(self._pause * 1.25, self._longest_pause)
        self._looked_at, self._due_at = time.time(), math.inf
        return True

    def look_again_in(self, seconds: float | None) -> None:
        """For what no nudge will announce, such as after a look that failed."""
        if seconds is not None:
            self._due_at = min(self._due_at, time.time() + seconds)

    def look_for_work(self) -> bool:
        """Before claiming, since a claim leaves a receipt even when it finds nothing."""
        if self._client.get("/api/work", limit=1)["items"]:
            return True
        self.found_no_work()
        return False

    def found_no_work(self) -> None:
        self.look_again_in(INDEX_LAG_SECONDS if self.was_nudged else WORK_NET_SECONDS)

    def look_now(self) -> None:
        """From any thread."""
        self._nudged.set()

    def expect_news(self) -> None:
        """Polling starts quickly again."""
        self._pause = FIRST_PAUSE_SECONDS

    def close(self) -> None:
        """The socket follows in a moment, so that no answer waits for it."""
        self._closed.set()
        self._nudged.set()

    def _nudge(self) -> None:
        self._nudged.set()
        self._on_nudge()

    def _listen(self) -> None:
        retry = FIRST_PAUSE_SECONDS
        while not self._closed.is_set():
            started = time.time()
            with suppress(click.ClickException, WebSocketException, OSError, ImportError):
                self._hold()
            has_lasted = time.time() - started > LONGEST_RETRY_SECONDS
            retry = FIRST_PAUSE_SECONDS if has_lasted else min(retry * 2, LONGEST_RETRY_SECONDS)
            self._closed.wait(retry)

    def _hold(self) -> None:
        with open_socket(self._client, **self.interest) as self._socket:
            try:
                self._nudge()
                self._receive(self._socket)
            finally:
                self._socket = None
                self.expect_news()
                self._nudge()

    def _receive(self, socket: ClientConnection) -> None:
        """Returns after the machine has slept, since the other end has probably dropped the connection by then."""
        awake_at = time.time()
        while not self._closed.is_set() and time.time() - awake_at < 3 * AWAKE_CHECK_SECONDS:
            awake_at = time.time()
            with suppress(TimeoutError):
                socket.recv(AWAKE_CHECK_SECONDS)
                self._nudge()


def open_socket(client: Client, **interest: Any) -> ClientConnection:
    url = client.post("/api/sockets", **interest)["url"]
    url = f"ws{client.url.removeprefix('http')}{url}" if url.startswith("/") else url
    certificates = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if url.startswith("wss:") else None
    proxy: Literal[True] | None = None if client.is_local else True
    return connect(url, ssl=certificates, proxy=proxy, ping_interval=PING_SECONDS, close_timeout=1)
