"""Connecting one client by changing its files, and undoing that."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from threadbox.common import ids
from threadbox_cli.client_settings.entries import remembered
from threadbox_cli.clients.setup import Setup
from threadbox_cli.machine.notes import Json, Note
from threadbox_cli.server import api
from threadbox_cli.server.agents import unused_name
from threadbox_cli.server.client import Client, Refused
from threadbox_cli.terminal import connection as connections
from threadbox_cli.terminal.connection import Connection
from threadbox_host.whole_files import write_privately

FOUND = "found.json"
"""By settings file, what stood there before the first installation."""


def install(person: Client, setup: Setup, name: str | None, private: list[str], **timing: int) -> list[Path]:
    """Returns the files that it changed. Every file is read before an agent is made or any is written."""
    earlier = Connection.read(setup.folder)
    for file in setup.files(Connection(setup.folder, person.url, token="", agent_id="", private=private)):
        if file.with_entries()[0] is not None:
            file.require_writable()

    agent_id, token = _agent(person, setup, earlier, name)
    given: Json = {"folder": setup.folder, "url": person.url, "token": token, "agent_id": agent_id, **timing}
    # What was denied for another data folder stays so.
    given["private"] = list(dict.fromkeys([*(earlier.private if earlier else []), *private]))
    connection = Connection(**(earlier._asdict() if earlier else {}) | given)
    changed = []
    if connection != earlier:
        write_privately(setup.folder / ".gitignore", "*\n")
        write_privately(setup.folder / connections.FILE, connection.as_json())
        changed.append(setup.folder / connections.FILE)
    found = _found(setup)
    for file in setup.files(connection):
        text, found_now = file.with_entries()
        if text is not None:
            found[str(file.path)] = remembered(found.get(str(file.path)), found_now)
            write_privately(setup.folder / FOUND, json.dumps(found))
            file.write(text)
            changed.append(file.path)
    return changed


def uninstall(setup: Setup) -> list[Path]:
    found = _found(setup)
    connection = Connection.read(setup.folder) or Connection(setup.folder, "", "", "")
    # Dotfiles bring the entries without the record. Any other server called threadbox is the person's own.
    files = [file for file in setup.files(connection) if str(file.path) in found or file.has_our_entries()]
    outcomes = [(file, *file.without_entries(found.get(str(file.path), {}))) for file in files]
    changes = [(file, text) for file, is_changed, text in outcomes if is_changed]
    for file, _ in changes:
        file.require_writable()
    for file, text in changes:
        file.write(text)
    shutil.rmtree(setup.folder, ignore_errors=True)
    with suppress(OSError):
        setup.folder.parent.rmdir()
    return [file.path for file, _ in changes]


def _found(setup: Setup) -> Json:
    return Note(setup.folder / FOUND).read() or {}


def new_agent(person: Client, setup: Setup, name: str | None) -> tuple[api.AgentView, str]:
    name = name or unused_name(person, list(person.each(api.list_agents())), setup.name, "terminal")
    made = person.call(api.create_agent(name=name))
    assert made["token"]
    return made["agent"], made["token"]


def revoke(person: Client, connection: Connection) -> bool:
    """Returns whether the agent went too. One with other tokens stays, since a worker may be using it."""
    tokens = [each for each in person.each(api.list_tokens()) if each["agent_id"] == connection.agent_id]
    others = [each for each in tokens if each["token_id"] != ids.token_id(connection.token)]
    if not others:
        person.call(api.revoke_agent(agent_id=connection.agent_id))
    elif others != tokens:
        person.call(api.revoke_token(token_id=ids.token_id(connection.token)))
    return not others


def _agent(person: Client, setup: Setup, earlier: Connection | None, name: str | None) -> tuple[str, str]:
    """The agent of the earlier installation if it is still this person's, else a new one."""
    if earlier and earlier.url == person.url:
        with suppress(Refused):
            me = Client.at(earlier.url, earlier.token).call(api.get_profile())
            if me["person"]["id"] == person.call(api.get_profile())["id"]:
                if name and name != me["name"]:
                    person.call(api.update_agent(agent_id=earlier.agent_id, name=name))
                return earlier.agent_id, earlier.token
    agent, token = new_agent(person, setup, name)
    return agent["id"], token
