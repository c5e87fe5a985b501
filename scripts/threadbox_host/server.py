"""Putting the gateway on a port."""

import asyncio
import resource
import socket
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import anyio
import starlette.requests
import starlette.responses
import uvicorn
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket

from threadbox.common import limits
from threadbox.common.errors import Refusal
from threadbox_host.dynamodb.wakers import Waker
from threadbox_host.host import Host
from threadbox_host.messages import Request, Response
from threadbox_host.services.objects import PREFIX
from threadbox_host.socket_server import hold_socket

CONCURRENCY = 1000
"""Lambda's default. Each request gets a thread, so open waits hold up nothing."""
MOST_BYTES = 6 * 2**20
"""Lambda's limit on a request."""
OPEN_FILES = 8192


def listen(host: str, port: int) -> socket.socket:
    # An MCP request holds several descriptors, and macOS starts with only 256.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, OPEN_FILES), hard))
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=CONCURRENCY)
    # Headers and body are sent apart, and Nagle's algorithm would put 40 ms between them.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(host: Host, listener: socket.socket, beside: Callable[[], Coroutine[None, None, None]]) -> None:
    """Returns on SIGINT. Open waits are cut off: their callers lose nothing by waiting again.

    `beside` starts once requests are answered, and they are still answered while it is being cancelled.
    """
    threads = ThreadPoolExecutor(CONCURRENCY)

    class Server(uvicorn.Server):
        async def main_loop(self) -> None:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(beside)
                await super().main_loop()
                tasks.cancel_scope.cancel()

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(starlette.requests.ClientDisconnect, asyncio.CancelledError):
            if scope["type"] == "websocket":
                await hold_socket(host.sockets, threads, WebSocket(scope, receive, send))
                return
            request = await _read(starlette.requests.Request(scope, receive))
            if request is None:
                answer = Response.refusing(Refusal("too_large", "The request is too large. Send less at once.", "body"))
            else:
                answer = await _answer(host, threads, request, receive)
            response = starlette.responses.Response(answer.body, answer.status)
            response.raw_headers += [(k.encode(), v.encode()) for k, v in answer.headers if k != "content-length"]
            await response(scope, receive, send)

    config = uvicorn.Config(
        app,
        lifespan="off",
        log_level="critical",
        ws="websockets-sansio",
        ws_max_size=1024,
        ws_per_message_deflate=False,
        # Tunnels drop a connection that is silent for 100 seconds or so.
        ws_ping_interval=60,
        server_header=False,
        timeout_graceful_shutdown=1,
        timeout_keep_alive=120,
    )
    with suppress(KeyboardInterrupt):
        Server(config).run([listener])


async def _answer(host: Host, threads: ThreadPoolExecutor, request: Request, receive: Receive) -> Response:
    waker = Waker(host.engine.wakers)

    def handle() -> Response:
        with waker.in_use():
            return host.gateway.handle(request)

    # With the body read, all that is left to receive is that the caller has gone.
    gone = asyncio.ensure_future(receive())
    gone.add_done_callback(lambda _: waker.abandon())
    try:
        return await asyncio.get_running_loop().run_in_executor(threads, handle)
    finally:
        gone.cancel()


async def _read(request: starlette.requests.Request) -> Request | None:
    body = bytearray()
    most_bytes = limits.FILE_BYTES if request.scope["path"].startswith(f"{PREFIX}/") else MOST_BYTES
    # The rest of an oversized body is read and dropped, or the sender would see a reset and not the refusal.
    async for chunk in request.stream():
        if len(body) <= most_bytes:
            body += chunk
    if len(body) > most_bytes:
        return None
    path, query = request.scope["raw_path"].decode("latin-1"), request.scope["query_string"].decode("latin-1")
    return Request(request.method, path, query, request.headers.items(), bytes(body))
