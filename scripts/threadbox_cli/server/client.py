"""Talking to a Threadbox over HTTP."""

import json
import math
import os
import secrets
import shlex
import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, Self, TypeVar
from urllib.parse import urlsplit

import click
import httpx2

from threadbox_host.data_folder import DataFolder

DEFAULT_DATA = Path("~/.threadbox")
_LOOPBACK = {"127.0.0.1", "localhost", "::1"}
_JSON = "application/json"
LONGEST_PAUSE_SECONDS = 5.0
BRIEFLY_SECONDS = 5.0
PATIENT_SECONDS = 30.0

T = TypeVar("T")

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="THREADBOX_DATA",
    help=f"The local server's data folder. Default: $THREADBOX_DATA, else {DEFAULT_DATA}.",
)


class Refused(click.ClickException):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code


class Unreachable(click.ClickException):
    """No answer, or one that says to try again. A command's outcome is unknown."""


def persistently(request: Callable[[], T], for_seconds: float = math.inf) -> T:
    """Repeat a request that is safe to repeat until the server answers it."""
    deadline, pause = time.monotonic() + for_seconds, 0.0
    while True:
        try:
            return request()
        except Unreachable as error:
            if time.monotonic() >= deadline:
                raise
            if not pause:
                click.echo(f"{error.message} Trying again…", err=True)
            pause = min(2 * pause or 0.2, LONGEST_PAUSE_SECONDS)
            time.sleep(pause)


def interrupt_on_signals() -> None:
    """Being stopped, or losing the terminal, tidies up as Ctrl+C does. Under nohup the latter stays ignored."""
    for each in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(each) is not signal.SIG_IGN:
            signal.signal(each, signal.default_int_handler)


def data_folder(data: Path | None) -> DataFolder:
    return DataFolder((data or DEFAULT_DATA).expanduser().resolve())


def command_line(*arguments: str, data: Path | None = None) -> str:
    """A threadbox command as it can be pasted here: from a checkout, the program is not on PATH."""
    program = Path(sys.argv[0]).resolve()
    on_path = (found := shutil.which("threadbox")) and Path(found).resolve() == program
    folder = ["--data", str(data_folder(data).path)] if data else []
    return shlex.join(["threadbox" if on_path else str(program), *arguments, *folder])


class Client:
    def __init__(self, http: httpx2.Client) -> None:
        self._http = http
        self.url = str(http.base_url).rstrip("/")

    @property
    def is_local(self) -> bool:
        return self._http.base_url.host in _LOOPBACK

    @classmethod
    def at(cls, url: str, token: str, timeout: float = 40) -> Self:
        try:
            # A proxy set for the internet cannot reach this machine's loopback.
            remote = urlsplit(url).hostname not in _LOOPBACK
            headers = {"authorization": f"Bearer {token.strip()}", "content-type": _JSON, "accept": _JSON}
            return cls(httpx2.Client(base_url=url.strip(), headers=headers, timeout=timeout, trust_env=remote))
        except (ValueError, httpx2.InvalidURL):
            raise click.ClickException("THREADBOX_URL must be an address and THREADBOX_TOKEN a token.") from None

    @classmethod
    def configured(cls, data: Path | None) -> Self:
        url, token = os.environ.get("THREADBOX_URL"), os.environ.get("THREADBOX_TOKEN")
        if url and token:
            return cls.at(url, token)
        folder = data_folder(data)
        if (local := folder.read_credentials()) is None:
            raise click.ClickException(
                f"{folder.credentials} is missing or unreadable. Start `threadbox serve`, name its folder with --data,"
                " or set THREADBOX_URL and THREADBOX_TOKEN."
            )
        # The local token is for the local server alone.
        if url and _address(url) != _address(local.url):
            raise click.ClickException("THREADBOX_URL names another server, so set THREADBOX_TOKEN too.")
        return cls.at(local.url, token or local.token)

    @property
    def environment(self) -> dict[str, str]:
        """What makes another threadbox command act as this client."""
        return {"THREADBOX_URL": self.url, "THREADBOX_TOKEN": self._http.headers["authorization"].partition(" ")[2]}

    def get(self, path: str, /, **arguments: Any) -> Any:
        return self._request(
            "GET", path, params={name: value for name, value in arguments.items() if value is not None}
        )

    def post(self, path: str, /, **arguments: Any) -> Any:
        # Escaping every letter could triple the size. A lone surrogate is still escaped, for the server to name.
        content = json.dumps(arguments, ensure_ascii=False).encode(errors="backslashreplace")
        return self._request("POST", path, content=content)

    def command(self, path: str, /, *, patient: bool = False, request_id: str | None = None, **arguments: Any) -> Any:
        """Retried under one request id, so it happens once."""
        keyed = partial(self.post, path, request_id=request_id or secrets.token_hex(16), **arguments)
        return persistently(keyed, math.inf if patient else BRIEFLY_SECONDS)

    def pages(self, path: str, **arguments: Any) -> Iterator[Any]:
        yield (page := self.get(path, **arguments))
        while page["next_cursor"]:
            yield (
                page := persistently(partial(self.get, path, cursor=page["next_cursor"], **arguments), PATIENT_SECONDS)
            )

    def each(self, path: str, **arguments: Any) -> Iterator[Any]:
        """A list's items, page after page."""
        return (item for page in self.pages(path, limit=100, **arguments) for item in page["items"])

    def download(self, url: str, into: IO[bytes]) -> None:
        into.seek(0)
        into.truncate()
        with self._signed("GET", url) as response:
            into.writelines(response.iter_bytes())

    def upload(self, url: str, headers: dict[str, str], chunks: bytes | Iterable[bytes]) -> None:
        with self._signed("PUT", url, headers=headers, content=chunks):
            pass

    def create_file(self, content: bytes, /, **described: Any) -> Any:
        created = self.post("/api/files", **described, size=len(content))
        if created["upload_url"]:
            self.upload(created["upload_url"], created["upload_headers"], content)
        return created | {"upload_url": None, "upload_headers": None}

    @contextmanager
    def _signed(self, method: str, url: str, **options: Any) -> Iterator[httpx2.Response]:
        """The signature is the only key, so the token stays here."""
        parts = urlsplit(url)
        # A local server holds the bucket itself, and need not be reached through its public address.
        target = f"{self.url}{parts.path}?{parts.query}" if parts.path.startswith("/objects/") else url
        try:
            with closing(
                self._http.send(
                    httpx2.Request(method, target, extensions={"timeout": self._http.timeout.as_dict()}, **options),
                    stream=True,
                )
            ) as response:
                if response.status_code == 413:
                    raise Refused("quota_exceeded", json.loads(response.read())["error"]["message"])
                if not response.is_success:
                    raise Unreachable(f"The bucket answered {response.status_code}.")
                yield response
        except httpx2.TransportError as error:
            raise Unreachable(f"The bucket does not answer ({error}).") from None

    def _request(self, method: str, path: str, **options: Any) -> Any:
        try:
            response = self._http.request(method, path, **options)
        except httpx2.TransportError as error:
            raise Unreachable(f"Threadbox does not answer at {self.url} ({error}). Is it running?") from None
        if response.status_code >= 500 or response.status_code == 429:
            with suppress(ValueError, KeyError, TypeError):
                raise Unreachable(response.json()["error"]["message"])
            raise Unreachable(f"Threadbox at {self.url} answered {response.status_code}.")
        try:
            answer = response.json()
            if response.is_success:
                return answer
            raise Refused(answer["error"]["code"], answer["error"]["message"])
        except (ValueError, KeyError, TypeError):
            raise click.ClickException(f"What answers at {self.url} is not Threadbox.") from None


def _address(url: str) -> str:
    return url.strip().rstrip("/").replace("://localhost", "://127.0.0.1")
