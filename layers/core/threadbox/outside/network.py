"""The one way that Threadbox makes a request of its own. It follows no redirect and uses no proxy."""

import http.client
import os
import re
import socket
import ssl
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import urlsplit

from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError

from threadbox import __version__
from threadbox.outside import destination_rules

TIMEOUT_SECONDS = 10
_BROKEN = (OSError, HTTPError, http.client.HTTPException)


class Unreached(Exception):
    """Nothing was sent."""


class Barred(Unreached):
    """The address is not one that Threadbox may connect to."""


class Unanswered(Exception):
    """The request may or may not have arrived."""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def retry_after(self) -> timedelta:
        seconds = self.headers.get("retry-after", "").strip()
        return timedelta(seconds=int(seconds) if re.fullmatch("[0-9]{1,8}", seconds) else 0)


def allows_loopback() -> bool:
    return bool(os.environ.get("THREADBOX_ALLOW_LOOPBACK"))


def url_problem(url: str, hosts: Sequence[str] = ()) -> str | None:
    return destination_rules.url_problem(url, allow_loopback=allows_loopback(), hosts=hosts)


def request(
    method: str,
    url: str,
    headers: Mapping[str, str],
    body: bytes | None = None,
    *,
    hosts: Sequence[str] = (),
    most_bytes: int = 0,
    loopback: bool = False,
) -> Reply:
    """Reads at most `most_bytes` of the reply. Errors never hold the URL, which can hold a secret."""
    loopback = loopback or allows_loopback()
    if problem := destination_rules.url_problem(url, allow_loopback=loopback, hosts=hosts):
        raise Barred(f"The address {problem}")
    parts = urlsplit(url)
    with closing(_connect(parts.scheme, parts.hostname or "", parts.port, loopback=loopback)) as connection:
        try:
            target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
            own = {"host": parts.netloc, "user-agent": f"Threadbox/{__version__}"}
            connection.request(method, target, body, own | dict(headers), preload_content=False)
            answer = connection.getresponse()
            return Reply(answer.status, answer.headers, answer.read(most_bytes) if most_bytes else b"")
        except _BROKEN:
            raise Unanswered(f"{parts.hostname} did not answer.") from None


def _connect(scheme: str, host: str, port: int | None, *, loopback: bool) -> HTTPConnection:
    """Connects to the very address that was checked, so a name cannot lead elsewhere the second time."""
    try:
        addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        raise Unreached(f"The name {host} does not resolve.") from None
    if not all(destination_rules.may_connect(scheme, each, allow_loopback=loopback) for each in addresses):
        raise Barred(f"{host} does not lead to a public address.")
    problem = "could not be reached"
    for address in addresses[:2]:
        connection = (
            HTTPSConnection(address, port or 443, timeout=TIMEOUT_SECONDS, server_hostname=host)
            if scheme == "https"
            else HTTPConnection(address, port or 80, timeout=TIMEOUT_SECONDS)
        )
        try:
            connection.connect()
            return connection
        except ssl.SSLCertVerificationError:
            problem = "has no valid certificate"
        except _BROKEN:
            pass
        connection.close()
    raise Unreached(f"{host} {problem}.")
