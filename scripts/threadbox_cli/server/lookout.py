"""Knowing when to look: at once when the server's socket says so, and by polling where there is no socket."""

import math
import ssl
import time
from collections.abc import Callable
from contextlib import suppress

import anyio
import click
import truststore
from anyio.abc import TaskGroup
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from threadbox_cli.machine import waiting_times
from threadbox_cli.server import api
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.request import Request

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

Interest = Request[api.SocketAddress]


async def open_socket(client: AsyncClient, interest: Interest) -> ClientConnection:
    url = (await client.call(interest))["url"]
    url = f"ws{client.blocking.url.removeprefix('http')}{url}" if url.startswith("/") else url
    certificates = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if url.startswith("wss:") else None
    proxy = None if client.blocking.is_local else True
    return await connect(url, ssl=certificates, proxy=proxy or None, ping_interval=PING_SECONDS, close_timeout=1)


class Socket:
    """It opens when it is first waited on, and again whenever it has been lost. Any number can wait on it."""

    def __init__(
        self, client: AsyncClient, interest: Interest, tasks: TaskGroup, on_nudge: Callable[[], object] = lambda: None
    ) -> None:
        self.interest, self.is_open = interest, False
        self.next_nudge = anyio.Event()
        self._client, self._on_nudge = client, on_nudge
        self._wanted, self._scope = anyio.Event(), anyio.CancelScope()
        tasks.start_soon(self._keep_open)

    def want(self) -> None:
        self._wanted.set()

    def close(self) -> None:
        self._scope.cancel()

    def nudge(self) -> None:
        self.next_nudge.set()
        self.next_nudge = anyio.Event()
        self._on_nudge()

    async def _keep_open(self) -> None:
        with self._scope:
            await self._wanted.wait()
            retry = FIRST_PAUSE_SECONDS
            while True:
                started = time.time()
                with suppress(click.ClickException, WebSocketException, OSError, ImportError):
                    await self._hold(await open_socket(self._client, self.interest))
                has_lasted = time.time() - started > LONGEST_RETRY_SECONDS
                retry = FIRST_PAUSE_SECONDS if has_lasted else min(retry * 2, LONGEST_RETRY_SECONDS)
                await anyio.sleep(retry)

    async def _hold(self, connection: ClientConnection) -> None:
        """Returns after the machine has slept, since the other end has probably dropped the connection by then."""
        try:
            self.is_open = True
            self.nudge()
            # Only the wall clock goes on while a laptop sleeps.
            awake_at = time.time()
            while time.time() - awake_at < 3 * AWAKE_CHECK_SECONDS:
                awake_at = time.time()
                with anyio.move_on_after(AWAKE_CHECK_SECONDS):
                    await connection.recv()
                    self.nudge()
        finally:
            # With no handshake, so that no answer waits for one.
            connection.transport.close()
            self.is_open = False
            self.nudge()


class Lookout:
    """Look first, then `wait` and look again. What happened while a socket was down is found when the next opens."""

    def __init__(
        self, socket: Socket, *, net_seconds: float = NET_SECONDS, longest_pause: float = LONGEST_PAUSE_SECONDS
    ) -> None:
        self.socket, self.was_nudged = socket, False
        self._net_seconds, self._longest_pause = net_seconds, longest_pause
        self._nudge, self._pause = socket.next_nudge, FIRST_PAUSE_SECONDS
        self._looked_at, self._due_at = time.monotonic(), math.inf

    async def wait(self, at_most: float = math.inf) -> bool:
        """Returns whether it is time to look."""
        self.socket.want()
        pause = self._net_seconds if self.socket.is_open else self._pause
        left = min(self._looked_at + pause, self._due_at) - time.monotonic()
        with anyio.move_on_after(max(0, min(left, at_most))):
            await self._nudge.wait()
        self.was_nudged = self._nudge.is_set()
        if left > at_most and not self.was_nudged:
            return False
        self._pause = FIRST_PAUSE_SECONDS if self.was_nudged else min(self._pause * 1.25, self._longest_pause)
        self._nudge, self._looked_at, self._due_at = self.socket.next_nudge, time.monotonic(), math.inf
        return True

    def look_again_in(self, seconds: float | None) -> None:
        """For what no nudge will announce, such as after a look that failed."""
        if seconds is not None:
            self._due_at = min(self._due_at, time.monotonic() + seconds)

    def found_no_work(self) -> None:
        self.look_again_in(INDEX_LAG_SECONDS if self.was_nudged else WORK_NET_SECONDS)

    def expect_news(self) -> None:
        """Polling starts quickly again."""
        self._pause = FIRST_PAUSE_SECONDS
