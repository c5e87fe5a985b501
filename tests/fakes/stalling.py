"""A receiver that takes a request and never finishes its answer."""

import socket
import threading
from contextlib import contextmanager, suppress

from tests.support.ports import unused_port

STALLS = {
    "it says nothing": (b"", b""),
    "it drips its headers": (b"HTTP/1.1 200 OK\r\nx-slow: ", b"x"),
    "it drips its body": (b"HTTP/1.1 200 OK\r\ncontent-length: 9999\r\n\r\n", b"x"),
    "it drips a body of no stated length": (b"HTTP/1.0 200 OK\r\n\r\n", b"x"),
}


@contextmanager
def stalling(start=b"", drip=b""):
    """Yields a URL, and the connections that it has taken. None of them is ever answered in full."""
    taken, ended = [], threading.Event()

    def stall(connection):
        with connection, suppress(OSError):
            connection.sendall(start)
            while not ended.wait(0.05):
                connection.sendall(drip)

    def accept(listener):
        with suppress(OSError):
            while True:
                taken.append(listener.accept()[0])
                threading.Thread(target=stall, args=[taken[-1]], daemon=True).start()

    with socket.create_server(("127.0.0.1", unused_port())) as listener:
        threading.Thread(target=accept, args=[listener], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/hook", taken
        finally:
            ended.set()
