"""Talking to a Threadbox over HTTP."""

import math
import os
import ssl
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Self, TypeVar
from urllib.parse import urlsplit

import click
import httpx2

from threadbox_cli.machine.log import say
from threadbox_cli.machine.places import data_folder
from threadbox_cli.server import api
from threadbox_cli.server.request import Page, Paged, Request
from threadbox_host.data_folder import Credentials

_LOOPBACK = {"127.0.0.1", "localhost", "::1"}
_JSON = "application/json"
LONGEST_PAUSE_SECONDS = 5.0
BRIEFLY, PATIENTLY, FOR_EVER = 5.0, 30.0, math.inf
"""How many seconds to go on trying a server that does not answer."""

T = TypeVar("T")
P = TypeVar("P", bound=Paged)


class Refused(click.ClickException):
    def __init__(self, code: str, message: str, field: str | None = None) -> None:
        super().__init__(f"{code}: {message}")
        self.code, self.field = code, field


class Unreachable(click.ClickException):
    """No answer from Threadbox, or one that says to try again. A command's outcome is unknown."""


class Retries:
    def __init__(self, patience: float) -> None:
        self._deadline, self._pause = time.monotonic() + patience, 0.0

    def pause_after(self, error: Unreachable) -> float:
        """Raises the error once patience has run out."""
        if time.monotonic() >= self._deadline:
            raise error
        if not self._pause:
            say(f"{error.message} Trying again…")
        self._pause = min(2 * self._pause or 0.2, LONGEST_PAUSE_SECONDS)
        return self._pause


def persistently(attempt: Callable[[], T], patience: float) -> T:
    """Repeat what is safe to repeat until the server answers."""
    retries = Retries(patience)
    while True:
        try:
            return attempt()
        except Unreachable as error:
            time.sleep(retries.pause_after(error))


class Client:
    def __init__(self, http: httpx2.Client) -> None:
        self.http = http
        self.url = str(http.base_url).rstrip("/")

    @property
    def is_local(self) -> bool:
        return self.http.base_url.host in _LOOPBACK

    @classmethod
    def at(cls, url: str, token: str, timeout: float = 40) -> Self:
        try:
            headers = {"authorization": f"Bearer {token.strip()}".strip(), "content-type": _JSON, "accept": _JSON}
            return cls(httpx2.Client(base_url=url.strip(), headers=headers, timeout=timeout, **way_to(url)))
        except (ValueError, httpx2.InvalidURL):
            raise click.ClickException("THREADBOX_URL must be an address and THREADBOX_TOKEN a token.") from None

    @classmethod
    def configured(cls, data: Path | None) -> Self:
        url, token = os.environ.get("THREADBOX_URL"), os.environ.get("THREADBOX_TOKEN")
        if url and token:
            return cls.at(url, token)
        folder = data_folder(data)
        if (local := Credentials.read(folder.login) or folder.read_credentials()) is None:
            raise click.ClickException(
                f"{folder.credentials} is missing or unreadable. Start `threadbox serve`, name its folder with --data,"
                " run `threadbox login URL`, or set THREADBOX_URL and THREADBOX_TOKEN."
            )
        # The local token is for the local server alone.
        if url and _address(url) != _address(local.url):
            raise click.ClickException("THREADBOX_URL names another server, so set THREADBOX_TOKEN too.")
        return cls.at(local.url, token or local.token)

    def is_at(self, url: str) -> bool:
        return _address(url) == _address(self.url)

    @property
    def environment(self) -> dict[str, str]:
        """What makes another threadbox command act as this client."""
        return {"THREADBOX_URL": self.url, "THREADBOX_TOKEN": self.http.headers["authorization"].partition(" ")[2]}

    def call(self, request: Request[T], patience: float = 0) -> T:
        """With patience, it must be a request that is safe to repeat."""

        def attempt() -> Any:
            with self.reaching():
                return self.result_of(self.http.request(**request.for_http()))

        result: T = persistently(attempt, patience)
        return result

    def pages(self, request: Request[P]) -> Iterator[P]:
        yield (page := self.call(request))
        while page["next_cursor"]:
            yield (page := self.call(request.given(cursor=page["next_cursor"]), PATIENTLY))

    def each(self, request: Request[Page[T]]) -> Iterator[T]:
        """A list's items, page after page."""
        return (item for page in self.pages(request.given(limit=100)) for item in page["items"])

    def download(self, url: str, into: IO[bytes]) -> None:
        into.seek(0)
        into.truncate()
        with self._signed("GET", url) as response:
            into.writelines(response.iter_bytes())

    def upload(self, url: str, headers: dict[str, str], chunks: bytes | Iterable[bytes]) -> None:
        with self._signed("PUT", url, headers=headers, content=chunks):
            pass

    def create_file(self, request: Request[api.UploadCreated], content: bytes) -> api.UploadCreated:
        created = self.call(request.given(size=len(content)))
        if created["upload_url"]:
            self.upload(created["upload_url"], created["upload_headers"] or {}, content)
        return {**created, "upload_url": None, "upload_headers": None}

    @contextmanager
    def _signed(self, method: str, url: str, **options: Any) -> Iterator[httpx2.Response]:
        """The signature is the only key, so the token stays here."""
        parts = urlsplit(url)
        # A local server holds the bucket itself, and need not be reached through its public address.
        target = f"{self.url}{parts.path}?{parts.query}" if parts.path.startswith("/objects/") else url
        try:
            with closing(
                self.http.send(
                    httpx2.Request(method, target, extensions={"timeout": self.http.timeout.as_dict()}, **options),
                    stream=True,
                )
            ) as response:
                if response.status_code == 413:
                    response.read()
                    self.result_of(response)
                if not response.is_success:
                    raise Unreachable(f"The bucket answered {response.status_code}.")
                yield response
        except httpx2.TransportError as error:
            raise Unreachable(f"The bucket does not answer ({error}).") from None

    @contextmanager
    def reaching(self) -> Iterator[None]:
        try:
            yield
        except httpx2.RequestError as error:
            cause = str(error) or type(error).__name__
            raise Unreachable(f"Threadbox does not answer at {self.url} ({cause}). Is it running?") from None

    def result_of(self, response: httpx2.Response) -> Any:
        """Only Threadbox can refuse. A tunnel, a proxy or a hotel's login page says nothing about the request."""
        status = response.status_code
        with suppress(ValueError, KeyError, TypeError):
            if response.is_success:
                return response.json()
            error = response.json()["error"]
            code, message = error["code"], error["message"]
            raise Unreachable(message) if status >= 500 or status == 429 else Refused(code, message, error.get("field"))
        if status == 413:
            raise Refused("too_large", f"What stands before Threadbox at {self.url} takes no request so large.")
        if status >= 500:
            raise Unreachable(f"Threadbox at {self.url} answered {status}.")
        raise Unreachable(f"What answers at {self.url} is not Threadbox ({status}).")


def way_to(url: str) -> dict[str, Any]:
    """A proxy set for the internet cannot reach loopback, and loading certificates takes longer than a call there."""
    parts = urlsplit(url.strip())
    if parts.hostname not in _LOOPBACK:
        return {}
    return {"trust_env": False, "verify": parts.scheme == "https" or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}


def _address(url: str) -> str:
    return url.strip().rstrip("/").replace("://localhost", "://127.0.0.1")
