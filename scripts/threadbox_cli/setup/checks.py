"""What `threadbox doctor` checks."""

import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import click
import httpx2

from threadbox_cli.clients import registry
from threadbox_cli.clients.setup import Setup
from threadbox_cli.machine.notes import Note
from threadbox_cli.server import api
from threadbox_cli.server.client import Client, Refused, Unreachable
from threadbox_cli.terminal import outbox
from threadbox_cli.terminal.connection import Connection, hooks_are_off
from threadbox_host.data_folder import DataFolder

TIMEOUT_SECONDS = 20

Check = tuple[str, Callable[[], str]]
"""A name, and a function that says what it found or raises the failure with its remedy."""
Failure = click.ClickException
CommandLine = Callable[..., str]
"""From a command's words, what to paste."""


def checks(sign_on: Callable[[], Client], folder: DataFolder, command_line: CommandLine) -> Iterator[Check]:
    yield "Server", partial(_server, sign_on, command_line)
    yield from _chats(sign_on)
    yield from (workers := list(_workers(sign_on, folder, command_line)))
    connected = {key: setup for key in registry.having("setup") if (setup := registry.setup(key)).folder.exists()}
    if not (connected or workers):
        connect = command_line("connect", registry.having("setup")[0], "--install")
        yield "Clients", partial(_fail, f"None is set up. Run {connect}, or {command_line('serve', '--dir', 'PATH')}")
    for key, setup in connected.items():
        name, remedy = setup.name, f"Run {command_line('connect', key, '--install')}"
        if (connection := Connection.read(setup.folder)) is None:
            yield f"{name} token", partial(_fail, f"Its connection is missing or unreadable. {remedy}")
            continue
        yield f"{name} token", partial(_token, connection, remedy)
        yield f"{name} settings", partial(_settings, setup, connection, remedy)
        if setup.tested_version:
            yield f"{name} version", partial(_version, key, setup.tested_version)
        if setup.check_hooks:
            yield f"{name} hooks", partial(_hooks, setup, setup.check_hooks)
        if outbox.refused(connection) or outbox.unsent(connection):
            yield f"{name} messages", partial(_messages, connection)


def _chats(sign_on: Callable[[], Client]) -> Iterator[Check]:
    with suppress(Failure):
        for each in sign_on().each(api.list_channels()):
            if each["configured"] and each["is_a_bot"]:
                yield each["name"], partial(_chat, each)


def _workers(sign_on: Callable[[], Client], folder: DataFolder, command_line: CommandLine) -> Iterator[Check]:
    """Those that have run on this machine. A token goes only to the server that lists its agent."""
    kept = {Note(each).read() for each in folder.workers.glob("*")}
    with suppress(Failure):
        for each in (person := sign_on()).each(api.list_agents()):
            if each["id"] in kept and (token := folder.agent_token(each["id"])).exists():
                agent = Client.at(person.url, token.read_text(encoding="utf-8"))
                yield f"Worker for {each['name']}", partial(_worker, agent, command_line)


def _worker(agent: Client, command_line: CommandLine) -> str:
    if agent.call(api.list_workers())["items"]:
        return "It is online."
    if agent.call(api.list_work())["items"]:
        again = f"{command_line('serve')} or {command_line('work')}"
        raise Failure(f"It is not running, and work waits for it. Start it as before, by {again} with the same flags.")
    return "It is not running, and nothing waits for it."


def _chat(channel: api.ChannelView) -> str:
    if channel["problem"]:
        raise Failure(channel["problem"])
    return f"Paired with {channel['pairing']['label']}." if channel["pairing"] else "It is set up. Pair it in Settings."


def _fail(message: str) -> str:
    raise Failure(message)


def _server(sign_on: Callable[[], Client], command_line: CommandLine) -> str:
    client = sign_on()
    try:
        profile = client.call(api.get_profile())
    except Unreachable as error:
        raise Failure(f"{error.message} Start it with {command_line('serve')}") from None
    except Refused:
        raise Failure(
            f"{client.url} refuses your token. Run threadbox login again, or set THREADBOX_TOKEN anew."
        ) from None
    _require_up_to_date(client)
    who = f"this machine as {profile['machine']}" if profile["machine"] else f"you as {profile['name']}"
    return f"{client.url} answers, and knows {who}."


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
        profile = Client.at(connection.url, connection.token, TIMEOUT_SECONDS).call(api.get_profile())
    except Unreachable:
        raise Failure(f"{connection.url} does not answer. Start it, or if it has moved: {remedy}") from None
    except Refused:
        raise Failure(f"{connection.url} refuses it. {remedy}") from None
    return f'{connection.url} knows it as "{profile["name"]}".'


def _settings(setup: Setup, connection: Connection, remedy: str) -> str:
    files = setup.files(connection)
    if setup.check_hooks and not connection.private:
        raise Failure(f"They do not keep {setup.name} out of Threadbox's data folders yet. {remedy}")
    if stale := [str(file.path) for file in files if file.with_entries()[0] is not None]:
        raise Failure(f"Threadbox's entries in {' and '.join(stale)} are missing or out of date. {remedy}")
    return f"Threadbox's entries are in {' and '.join(str(file.path) for file in files)}."


def _version(program: str, tested: str) -> str:
    if not shutil.which(program):
        raise Failure(f"{program} is not on PATH. Install it, or run threadbox disconnect {program}")
    try:
        printed = subprocess.run([program, "--version"], capture_output=True, text=True, timeout=TIMEOUT_SECONDS).stdout
    except (OSError, subprocess.TimeoutExpired):
        printed = ""
    if not (found := re.search(r"\d+(?:\.\d+){2}", printed)):
        raise Failure(f"{program} --version names no version. Install it again.")
    if [*map(int, found[0].split("."))] < [*map(int, tested.split("."))]:
        raise Failure(f"{found[0]} is older than {tested}, which Threadbox is tested with. Update it.")
    return f"{found[0]}. Threadbox is tested with {tested}."


def _hooks(setup: Setup, check: Callable[[], str]) -> str:
    if hooks_are_off():
        raise Failure("THREADBOX_HOOKS is off in this shell. Unset it.")
    if obstacle := setup.obstacle(setup.folder.parent):
        raise Failure(obstacle)
    return check()


def _messages(connection: Connection) -> str:
    if refused := outbox.refused(connection):
        cause = (Note(refused[-1]).read() or {}).get("refusal", "")
        where = f"Read them in {connection.outbox}, and then delete the files whose names start with refused."
        raise Failure(f"Threadbox refused {len(refused)} of them. {where} {cause}".strip())
    return f"{len(outbox.unsent(connection))} wait in {connection.outbox}, and go with the next."
