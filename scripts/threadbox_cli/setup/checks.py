"""threadbox doctor"""

import json
import re
import shutil
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import click
import httpx2

from threadbox.accounts.agent_clients import AGENT_CLIENTS
from threadbox_cli.client_settings.entries import HOOK_MODULE
from threadbox_cli.clients.codex.app_server import HELLO
from threadbox_cli.clients.setup import CLIENTS, TRUST_CODEX_HOOKS
from threadbox_cli.server.client import Client, Refused, Unreachable, command_line, data_option
from threadbox_cli.setup.versions import TESTED
from threadbox_cli.terminal.connection import Connection, Json, hooks_are_off

TIMEOUT_SECONDS = 20

Check = tuple[str, Callable[[], str]]
"""A name, and a function that says what it found or raises the failure with its remedy."""
Failure = click.ClickException


@click.command()
@data_option
def doctor(data: Path | None) -> None:
    """Check the server, its chat bots and each connected client. Exits with 1 if a check fails."""
    failed = False
    for name, check in _checks(data):
        try:
            click.echo(f"{click.style('ok  ', fg='green')}  {name}: {check()}")
        except Failure as failure:
            click.echo(f"{click.style('FAIL', fg='red')}  {name}: {failure.message}")
            failed = True
    raise SystemExit(failed)


def _checks(data: Path | None) -> Iterator[Check]:
    yield "Server", partial(_server, data)
    yield from _chats(data)
    connected = [key for key, setup in CLIENTS.items() if setup.folder.exists()]
    if not connected:
        yield (
            "Clients",
            partial(_fail, f"None is set up. Run {command_line('connect', 'claude', '--install', data=data)}"),
        )
    for key in connected:
        name, remedy = AGENT_CLIENTS[key].name, f"Run {command_line('connect', key, '--install', data=data)}"
        if (connection := Connection.read(CLIENTS[key].folder)) is None:
            yield f"{name} token", partial(_fail, f"Its connection is missing or unreadable. {remedy}")
            continue
        yield f"{name} token", partial(_token, connection, remedy)
        yield f"{name} settings", partial(_settings, key, connection, remedy)
        if key in TESTED:
            yield f"{name} version", partial(_version, key)
            yield f"{name} hooks", partial(_hooks, key, connection)


def _chats(data: Path | None) -> Iterator[Check]:
    with suppress(Failure):
        for each in Client.configured(data).each("/api/channels"):
            if each["configured"] and each.get("is_a_bot"):
                yield each["name"], partial(_chat, each)


def _chat(channel: Json) -> str:
    if channel["problem"]:
        raise Failure(channel["problem"])
    return f"Paired with {channel['pairing']['label']}." if channel["pairing"] else "It is set up. Pair it in Settings."


def _fail(message: str) -> str:
    raise Failure(message)


def _server(data: Path | None) -> str:
    client = Client.configured(data)
    try:
        name = client.get("/api/profile")["name"]
    except Unreachable as error:
        raise Failure(f"{error.message} Start it with {command_line('serve', data=data)}") from None
    except Refused:
        raise Failure(f"{client.url} refuses your token. Make one in Settings, and set THREADBOX_TOKEN.") from None
    _require_up_to_date(client)
    return f"{client.url} answers, and knows you as {name}."


def _require_up_to_date(client: Client) -> None:
    try:
        health = httpx2.get(f"{client.url}/health", timeout=TIMEOUT_SECONDS, trust_env=not client.is_local).json()
        if health["status"] == "behind":
            behind = f"{client.url} answers, but its inboxes are {health['seconds']:,} s behind."
            raise Failure(f"{behind} {health['cause']} {health['remedy']}")
    except (httpx2.TransportError, ValueError, KeyError, TypeError):
        raise Failure(f"{client.url}/health does not answer as Threadbox does. Check any proxy before it.") from None


def _token(connection: Connection, remedy: str) -> str:
    try:
        profile = Client.at(connection.url, connection.token, TIMEOUT_SECONDS).get("/api/profile")
    except Unreachable:
        raise Failure(f"{connection.url} does not answer. Start it, or if it has moved: {remedy}") from None
    except Refused:
        raise Failure(f"{connection.url} refuses it. {remedy}") from None
    return f'{connection.url} knows it as "{profile["name"]}".'


def _settings(key: str, connection: Connection, remedy: str) -> str:
    files = CLIENTS[key].files(connection)
    if stale := [str(file.path) for file in files if file.with_entries()[0] is not None]:
        raise Failure(f"Threadbox's entries in {' and '.join(stale)} are missing or out of date. {remedy}")
    return f"Threadbox's entries are in {' and '.join(str(file.path) for file in files)}."


def _version(program: str) -> str:
    if not shutil.which(program):
        raise Failure(f"{program} is not on PATH. Install it, or run threadbox disconnect {program}")
    try:
        printed = subprocess.run([program, "--version"], capture_output=True, text=True, timeout=TIMEOUT_SECONDS).stdout
    except (OSError, subprocess.TimeoutExpired):
        printed = ""
    if not (found := re.search(r"\d+(?:\.\d+){2}", printed)):
        raise Failure(f"{program} --version names no version. Install it again.")
    if [*map(int, found[0].split("."))] < [*map(int, TESTED[program].split("."))]:
        raise Failure(f"{found[0]} is older than {TESTED[program]}, which Threadbox is tested with. Update it.")
    return f"{found[0]}. Threadbox is tested with {TESTED[program]}."


def _hooks(key: str, connection: Connection) -> str:
    if hooks_are_off():
        raise Failure("THREADBOX_HOOKS is off in this shell. Unset it.")
    if obstacle := CLIENTS[key].obstacle(connection.folder.parent):
        raise Failure(obstacle)
    if key == "claude":
        return "They are on. Claude Code runs them in every folder that you have trusted."
    ours = [each for each in _hooks_that_codex_lists() if HOOK_MODULE in each.get("command", "")]
    if not ours:
        raise Failure("Codex lists none of Threadbox's hooks. Check that its config.toml does not turn hooks off.")
    if any(each["trustStatus"] not in ("trusted", "managed") for each in ours):
        raise Failure(f"Codex does not trust them yet. {TRUST_CODEX_HOOKS}")
    if not all(each["enabled"] for each in ours):
        raise Failure("Some are turned off. Turn them on with /hooks in Codex.")
    return "Codex trusts them."


def _hooks_that_codex_lists() -> list[Json]:
    if not shutil.which("codex"):
        raise Failure("Only Codex can say whether it trusts them, and it is not on PATH. Install it.")
    messages = [
        {"id": 1, "method": "initialize", "params": HELLO},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(Path.home())]}},
    ]
    pipe, command = subprocess.PIPE, ["codex", "app-server"]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True) as codex:
        assert codex.stdin
        assert codex.stdout
        (deadline := threading.Timer(TIMEOUT_SECONDS, codex.terminate)).start()
        try:
            print(*map(json.dumps, messages), sep="\n", file=codex.stdin, flush=True)
            listed = next(each for each in map(json.loads, codex.stdout) if each.get("id") == 2)
            return [hook for entry in listed["result"]["data"] for hook in entry["hooks"]]
        except (OSError, ValueError, KeyError, StopIteration):
            raise Failure("Codex did not list its hooks. Start codex to see what is wrong.") from None
        finally:
            deadline.cancel()
            codex.terminate()
