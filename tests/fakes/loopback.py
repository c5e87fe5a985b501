"""What every fake of an outside service has: a server on loopback, and a record of the rules that were broken."""

import json
import threading
import traceback
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.support.ports import unused_port

HANG_UP = object()


@dataclass
class Received:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def json(self):
        assert self.headers["content-type"].startswith("application/json")
        return json.loads(self.body)


class Fake:
    """`answer` returns (status, body) or (status, body, headers). An assertion in it fails the test."""

    def __init__(self, tls=None):
        self.received = []
        self.broken_rules, self._lock = [], threading.RLock()
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                parts, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("content-length", 0)))
                headers = {name.lower(): value for name, value in self.headers.items()}
                reply = fake._checked(Received(self.command, parts.path, dict(parse_qsl(parts.query)), headers, body))
                if reply is HANG_UP:
                    return
                status, content, *more = reply
                content = content if isinstance(content, bytes) else json.dumps(content).encode()
                with suppress(OSError):
                    self.send_response(status)
                    for name, value in {"content-length": len(content), **dict(*more)}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(content)

            def do_POST(self):
                self.do_GET()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", unused_port()), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https://localhost' if tls else 'http://127.0.0.1'}:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        assert self.broken_rules == []

    def _checked(self, request):
        self.received.append(request)
        try:
            with self._lock:
                return self.answer(request)
        except Exception:
            self.broken_rules.append(traceback.format_exc())
            return 400, b""
