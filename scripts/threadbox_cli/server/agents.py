"""Which agent a command acts as."""

import fcntl
import itertools
import socket
from contextlib import suppress
from pathlib import Path

import click

from threadbox.common import ids, limits, names, text
from threadbox_cli.machine.notes import Note, digest
from threadbox_cli.machine.places import data_folder
from threadbox_cli.server import api
from threadbox_cli.server.client import BRIEFLY, Client, Refused
from threadbox_host.data_folder import DataFolder
from threadbox_host.whole_files import write_privately

MACHINE = socket.gethostname().removesuffix(".local")[: limits.NAME]


def find_agent(client: Client, name_or_id: str) -> str:
    agents = [each for each in client.each(api.list_participants()) if each["assignable"]]
    found = [each for each in agents if name_or_id == each["id"] or names.fold(name_or_id) == names.fold(each["name"])]
    if len(found) != 1:
        known = ", ".join(f"{each['name']} ({each['id']})" for each in found or agents) or "none yet"
        raise click.ClickException(
            f'{"Several agents are" if found else "No agent is"} called "{name_or_id}": {known}.'
        )
    return found[0]["id"]


def acting_as(client: Client, name: str, data: Path | None) -> Client:
    """An agent's token is used as it is. A person's gets their agent of that name, made on first use."""
    if client.call(api.get_profile())["kind"] == "agent":
        return client
    folder = data_folder(data)
    agent_id = next(iter(_called(list(client.each(api.list_agents())), name)), None) or _make_agent(
        client, name, folder
    )
    return _with_token(client, agent_id, folder)


def acting_as_worker(client: Client, program: str, data: Path | None) -> Client:
    """A person's token gets the agent that this machine keeps for that program, whatever it is called by now."""
    if (person := client.call(api.get_profile()))["kind"] == "agent":
        return client
    folder = data_folder(data)
    kept = Note(folder.workers / digest(person["id"], names.fold(program)))
    folder.workers.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (folder.workers / "lock").open("wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        agents = list(client.each(api.list_agents()))
        if (agent_id := kept.read()) not in [each["id"] for each in agents]:
            # A folder from before ids were kept has only the token of the agent that its worker found by name.
            earlier = [each for each in _called(agents, program) if folder.agent_token(each).exists() and not agent_id]
            agent_id = earlier[0] if earlier else _new_workers_agent(client, agents, program, folder)
            kept.write(agent_id, durable=True)
    return _with_token(client, agent_id, folder)


def make_default_if_none(person: Client, agent: Client) -> None:
    if agent is not person and not person.call(api.get_profile())["default_agent_id"]:
        person.call(api.update_profile(default_agent_id=agent.call(api.get_profile())["id"]))


def _new_workers_agent(person: Client, agents: list[api.AgentView], program: str, folder: DataFolder) -> str:
    """Making one can find an agent that has been renamed. That is this worker's only if its token is here."""
    agent_id = _make_agent(person, name := unused_name(person, agents, program, "worker"), folder)
    if agent_id in [each["id"] for each in agents] and not folder.agent_token(agent_id).exists():
        return person.call(api.create_agent(name=name).with_id(), BRIEFLY)["agent"]["id"]
    return agent_id


def unused_name(person: Client, agents: list[api.AgentView], name: str, role: str) -> str:
    """So that the person, and --to, can tell a new agent from the others. A machine sees only its own."""
    if machine := person.call(api.get_profile())["machine"]:
        name = text.cut(f"{name} on {machine}", limits.NAME)
    longer = f"{text.cut(name, limits.NAME - 20)} {role}"
    choices = itertools.chain([name, longer], (f"{longer} {number}" for number in itertools.count(2)))
    return next(each for each in choices if not _called(agents, each))


def _called(agents: list[api.AgentView], name: str) -> list[str]:
    """Their ids, the oldest first."""
    named = [each for each in agents if names.fold(each["name"]) == names.fold(name)]
    return [each["id"] for each in sorted(named, key=lambda each: each["created_at"])]


def _with_token(person: Client, agent_id: str, folder: DataFolder) -> Client:
    kept = folder.agent_token(agent_id)
    with suppress(FileNotFoundError, Refused):
        agent = Client.at(person.url, kept.read_text(encoding="utf-8"))
        agent.call(api.get_profile())
        return agent
    token = person.call(api.create_token(agent_id=agent_id, label=text.cut(f"Terminal on {MACHINE}", limits.NAME)))[
        "token"
    ]
    assert token
    write_privately(kept, token)
    return Client.at(person.url, token)


def _make_agent(client: Client, name: str, folder: DataFolder) -> str:
    # Two first runs at once share the request id, and so one agent. One revoked since is passed over.
    for attempt in itertools.count():
        made = client.call(api.create_agent(name=name, request_id=f"terminal {ids.digest(name)} {attempt}"))
        if any(each["id"] == made["agent"]["id"] for each in client.each(api.list_agents())):
            break
    if made["token"]:
        write_privately(folder.agent_token(made["agent"]["id"]), made["token"])
    return made["agent"]["id"]
