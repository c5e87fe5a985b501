"""What lies between a client and the server: it counts requests, and can block sockets or lose their messages."""

import re
import socket
import threading
from contextlib import contextmanager, suppress

from tests.support.actor import eventually
from tests.support.ports import unused_port
from tests.support.times import shortened

OFTEN_PINGING = shortened(ping=0.5)
"""A command's pings then show that time has passed for it, however busy the machine is."""
TUNNEL_404 = b"HTTP/1.1 404 Not Found\r\ncontent-length: 18\r\nconnection: close\r\n\r\n404 page not found"
_PING = b"\x89"


class NetworkBetween:
    def __init__(self, server):
        self._server, self._listener = server, socket.create_server(("127.0.0.1", unused_port()))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.paths, self.sockets, self._requests_by_ping = [], [], []
        self.blocks_sockets = self.loses_nudges = self._is_cut = False
        self._in_place = self.uploads_get = self.cut_after = b""
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        _end(self._listener)
        self.cut_sockets()

    def has_a_socket(self):
        eventually(lambda: self.sockets)

    def hears_pings(self, count):
        before = len(self._requests_by_ping)
        eventually(lambda: len(self._requests_by_ping) >= before + count)

    def falls_quiet(self):
        """Whether five pings come with no request between them, sooner than polling would slow down so far."""
        before = len(self._requests_by_ping)
        self.hears_pings(5)
        while len(set(self._requests_by_ping[-5:])) > 1:
            if len(self._requests_by_ping) > before + 12:
                return False
            self.hears_pings(1)
        return True

    def count(self, ending):
        return sum(path.endswith(ending) for path in self.paths)

    @contextmanager
    def failing(self, answer=b""):
        """Every request is dropped, or gets this answer in the server's place."""
        self._is_cut, self._in_place = True, answer
        self.cut_sockets()
        try:
            yield
        finally:
            self._is_cut = False

    def cut_sockets(self):
        while self.sockets:
            _end(self.sockets.pop())

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._carry, args=(self._listener.accept()[0],), daemon=True).start()

    def _carry(self, near):
        with near, suppress(OSError):
            # First, so that a request counts even if the server is down.
            sent = self._take(near)
            with socket.create_connection(("127.0.0.1", self._server.port)) as far:
                threading.Thread(target=self._carry_back, args=(far, near), daemon=True).start()
                try:
                    while sent:
                        far.sendall(sent)
                        sent = self._take(near)
                finally:
                    _end(far)

    def _take(self, near):
        sent = near.recv(65536)
        if self.blocks_sockets and b"upgrade: websocket" in sent.lower():
            return b""
        self.paths += [each.decode() for each in re.findall(rb"^(?:GET|POST) (/[^ ?]*)", sent)]
        if self.uploads_get and sent.startswith(b"PUT "):
            near.sendall(self.uploads_get)
            return b""
        if self._is_cut:
            near.sendall(self._in_place)
            return b""
        if near in self.sockets and sent.startswith(_PING):
            self._requests_by_ping.append(len(self.paths))
        return sent

    def _carry_back(self, far, near):
        with suppress(OSError):
            while sent := far.recv(65536):
                if self.cut_after and self.cut_after in sent:
                    self._is_cut = True
                    break
                if not (self.loses_nudges and near in self.sockets):
                    near.sendall(sent)
                if sent.startswith(b"HTTP/1.1 101"):
                    self.sockets.append(near)
        with suppress(ValueError):
            self.sockets.remove(near)
        _end(near)


def _end(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()
