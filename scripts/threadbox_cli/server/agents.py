"""Finding an agent by name, and acting as one."""

import itertools
from contextlib import suppress
from pathlib import Path

import click

from threadbox.common import ids, names
from threadbox_cli.server.client import Client, Refused, data_folder
from threadbox_host.data_folder import write_privately


def find_agent(client: Client, name_or_id: str) -> str:
    agents = [each for each in client.each("/api/participants") if each["assignable"]]
    found = [each for each in agents if name_or_id == each["id"] or names.fold(name_or_id) == names.fold(each["name"])]
    if len(found) != 1:
        known = ", ".join(f"{each['name']} ({each['id']})" for each in found or agents) or "none yet"
        raise click.ClickException(
            f'{"Several agents are" if found else "No agent is"} called "{name_or_id}": {known}.'
        )
    return str(found[0]["id"])


def acting_as(client: Client, name: str, data: Path | None) -> Client:
    """An agent's token is used as it is. A person's gets their agent of that name, made on first use."""
    if client.get("/api/profile")["kind"] == "agent":
        return client
    named = [each for each in client.each("/api/agents") if names.fold(each["name"]) == names.fold(name)]
    agent_id = min(named, key=lambda each: each["created_at"])["id"] if named else _make_agent(client, name)

    kept = data_folder(data).agent_token(agent_id)
    with suppress(FileNotFoundError, Refused):
        agent = Client.at(client.url, kept.read_text(encoding="utf-8"))
        agent.get("/api/profile")
        return agent
    token = client.post("/api/tokens", agent_id=agent_id, label="Terminal")["token"]
    write_privately(kept, token)
    return Client.at(client.url, token)


def _make_agent(client: Client, name: str) -> str:
    # Two first runs at once share the request id, and so one agent. One revoked since is passed over.
    for attempt in itertools.count():
        made = client.post("/api/agents", name=name, request_id=f"terminal {ids.digest(name)} {attempt}")
        if any(each["id"] == made["agent"]["id"] for each in client.each("/api/agents")):
            break
    return str(made["agent"]["id"])
