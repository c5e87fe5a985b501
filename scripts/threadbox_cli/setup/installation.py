"""Connecting one client by changing its files, and undoing that."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from threadbox_cli.clients.setup import ClientSetup
from threadbox_cli.server.client import Client, Refused
from threadbox_cli.terminal import connection as connections
from threadbox_cli.terminal.connection import Connection, Json
from threadbox_cli.terminal.conversation import Note
from threadbox_host.data_folder import write_privately

FOUND = "found.json"
"""By settings file, what stood there before the first installation."""


def install(person: Client, setup: ClientSetup, name: str | None, default_name: str, **timing: int) -> list[Path]:
    """Returns the files that it changed. Every file is read before an agent is made or any is written."""
    earlier = Connection.read(setup.folder)
    for file in setup.files(Connection(setup.folder, person.url, token="", agent_id="")):
        if file.with_entries()[0] is not None:
            file.require_writable()

    agent_id, token = _agent(person, earlier, name, default_name)
    given: Json = {"folder": setup.folder, "url": person.url, "token": token, "agent_id": agent_id, **timing}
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
            found.setdefault(str(file.path), found_now)
            write_privately(setup.folder / FOUND, json.dumps(found))
            file.write(text)
            changed.append(file.path)
    return changed


def uninstall(setup: ClientSetup) -> list[Path]:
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


def _found(setup: ClientSetup) -> Json:
    return Note(setup.folder / FOUND).read() or {}


def _agent(person: Client, earlier: Connection | None, name: str | None, default_name: str) -> tuple[str, str]:
    """The agent of the earlier installation if it is still this person's, else a new one."""
    if earlier and earlier.url == person.url:
        with suppress(Refused):
            agent = Client.at(earlier.url, earlier.token).get("/api/profile")
            if agent["person"]["id"] == person.get("/api/profile")["id"]:
                if name and name != agent["name"]:
                    person.post(f"/api/agents/{earlier.agent_id}", name=name)
                return earlier.agent_id, earlier.token
    made = person.post("/api/agents", name=name or default_name)
    return made["agent"]["id"], made["token"]
