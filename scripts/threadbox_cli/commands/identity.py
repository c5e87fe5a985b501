"""Whom a command acts as. Inside an agent that is the agent, and never its person."""

import os
from pathlib import Path

import click

from threadbox_cli.clients import registry
from threadbox_cli.server.client import Client

_OWN_TERMINAL = (
    "Only a person may do this, and it runs inside an agent. Ask your person to run it in their own terminal."
)


def is_inside_an_agent() -> bool:
    return bool(os.environ.get("THREADBOX_THREAD_ID") or registry.enclosing())


def require_a_person() -> None:
    if is_inside_an_agent():
        raise click.ClickException(_OWN_TERMINAL)


def acting_client(data: Path | None) -> Client:
    # Only an agent's token names an agent.
    if ".a_" in os.environ.get("THREADBOX_TOKEN", ""):
        return Client.configured(data)
    if (connection := registry.enclosing()) is None:
        require_a_person()
        return Client.configured(data)
    if (data or os.environ.get("THREADBOX_URL")) and not Client.configured(data).is_at(connection.url):
        raise click.ClickException(f"This runs inside an agent, which is connected only to {connection.url}.")
    return Client.at(connection.url, connection.token)
