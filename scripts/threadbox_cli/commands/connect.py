"""threadbox connect and threadbox disconnect"""

from pathlib import Path

import click

from threadbox.accounts.agent_clients import AGENT_CLIENTS
from threadbox_cli.clients import registry
from threadbox_cli.clients.setup import Setup
from threadbox_cli.commands.identity import require_a_person
from threadbox_cli.commands.shared import command_line, data_option
from threadbox_cli.machine import places
from threadbox_cli.server.client import Client
from threadbox_cli.setup import installation
from threadbox_cli.terminal import connection as connections
from threadbox_cli.terminal.connection import GRACE_SECONDS, UNATTENDED_WAIT_SECONDS, Connection

_client_argument = click.argument("agent_client", type=click.Choice(registry.having("setup"), case_sensitive=False))
_SECONDS = click.IntRange(0, 86_400)


@click.command()
@_client_argument
@click.option("--name", help="What the agent is called in your inbox. Default: the client's name.")
@click.option("--install", is_flag=True, help="Change the client's settings, so that its prompts reach your inbox.")
@click.option(
    "--grace",
    "grace_seconds",
    type=_SECONDS,
    metavar="SECONDS",
    help=f"How long a prompt stays in the terminal alone. Default: {GRACE_SECONDS}.",
)
@click.option(
    "--wait",
    "unattended_wait_seconds",
    type=_SECONDS,
    metavar="SECONDS",
    help=f"How long claude -p waits for an approval before it is denied. Default: {UNATTENDED_WAIT_SECONDS}.",
)
@data_option
def connect(agent_client: str, name: str | None, install: bool, data: Path | None, **timing: int | None) -> None:
    """Make an agent for a client. With --install, set the client up. Without, print what that would write.

    \b
      threadbox connect claude --install --name "Claude on the laptop"
    """
    require_a_person()
    given = {option: seconds for option, seconds in timing.items() if seconds is not None}
    if given and not install:
        raise click.UsageError("--grace and --wait need --install.")
    client, setup = Client.configured(data), registry.setup(agent_client)
    private = [*map(str, places.private_paths(places.data_folder(data), registry.connection_folders()))]
    if install:
        changed = installation.install(client, setup, name, private, **given)
        click.echo(f"{setup.name} is connected to {client.url}.")
        _list(changed)
        click.echo(f"\n{setup.obstacle(setup.folder.parent) or setup.next_step}\n")
        click.echo(f"To check:  {command_line('doctor', data=data)}")
        click.echo(f"To undo:   {command_line('disconnect', agent_client, data=data)}")
        return
    agent, token = installation.new_agent(client, setup, name)
    click.echo(f'Made the agent "{agent["name"]}". Its token is shown only here.\n')
    if tools_alone := AGENT_CLIENTS.get(agent_client):
        click.echo(f"{tools_alone.where}\n\n{tools_alone.configuration(client.url, token)}\n")
    _print_installation(setup, Connection(setup.folder, client.url, token, agent["id"], private=private))


def _print_installation(setup: Setup, connection: Connection) -> None:
    click.echo("That gives it only the tools. Or, in its place, set up by hand all that --install would have written.")
    click.echo(f"\nSave this as {setup.folder / connections.FILE}, readable by you alone:\n\n{connection.as_json()}")
    for file in setup.files(connection):
        click.echo(f"Merge this into {file.path}:\n\n{file.entries_alone()}\n")


@click.command()
@_client_argument
@data_option
def disconnect(agent_client: str, data: Path | None) -> None:
    """Undo connect --install, and revoke its agent. The agent's threads stay."""
    require_a_person()
    setup = registry.setup(agent_client)
    connection, folder = Connection.read(setup.folder), [setup.folder] * setup.folder.exists()
    if not (changed := installation.uninstall(setup) + folder):
        click.echo(f"{setup.name} was not connected with --install. No file was changed.")
        return
    click.echo(f"{setup.name} is disconnected.")
    _list(changed)
    if connection:
        try:
            is_gone = installation.revoke(Client.configured(data), connection)
            click.echo(
                "Its agent is revoked." if is_gone else "Its token is revoked. Its agent stays for its other users."
            )
        except click.ClickException as error:
            click.echo(f"Its agent could not be revoked, so do that in Settings at {connection.url}. {error.message}")


def _list(changed: list[Path]) -> None:
    click.echo("\n  ".join(["Changed:", *map(str, changed)]) if changed else "No file needed changing.")
