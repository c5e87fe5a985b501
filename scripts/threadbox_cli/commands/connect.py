"""threadbox connect and threadbox disconnect"""

from pathlib import Path

import click

from threadbox.accounts.agent_clients import AGENT_CLIENTS
from threadbox_cli.clients.setup import CLIENTS
from threadbox_cli.hooks.printed.hook_command import hook_settings
from threadbox_cli.server.client import Client, command_line, data_option
from threadbox_cli.setup import installation
from threadbox_cli.terminal.connection import GRACE_SECONDS, UNATTENDED_WAIT_SECONDS, Connection

_client_argument = click.argument("agent_client", type=click.Choice(list(AGENT_CLIENTS), case_sensitive=False))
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
    """Make an agent for a client. With --install, set the client up. Without, print its configuration.

    \b
      threadbox connect claude --install --name "Claude on the laptop"
    """
    given = {option: seconds for option, seconds in timing.items() if seconds is not None}
    if given and not install:
        raise click.UsageError("--grace and --wait need --install.")
    client, chosen = Client.configured(data), AGENT_CLIENTS[agent_client]
    if install:
        setup = CLIENTS[agent_client]
        changed = installation.install(client, setup, name, chosen.name, **given)
        click.echo(f"{chosen.name} is connected to {client.url}.")
        _list(changed)
        click.echo(f"\n{setup.obstacle(setup.folder.parent) or setup.next_step}\n")
        click.echo(f"To check:  {command_line('doctor', data=data)}")
        click.echo(f"To undo:   {command_line('disconnect', agent_client, data=data)}")
        return
    created = client.post("/api/agents", name=name or chosen.name)
    click.echo(f'Made the agent "{created["agent"]["name"]}". Its token is shown only here.\n')
    click.echo(f"{chosen.where}\n\n{chosen.configuration(client.url, created['token'])}")
    if agent_client == "claude":
        click.echo("\nTo wake an idle Claude Code when its reply arrives, merge this into ~/.claude/settings.json:\n")
        click.echo(hook_settings(Client.at(client.url, created["token"]), data))


@click.command()
@_client_argument
@data_option
def disconnect(agent_client: str, data: Path | None) -> None:
    """Undo connect --install, and revoke its agent. The agent's threads stay."""
    setup, name = CLIENTS[agent_client], AGENT_CLIENTS[agent_client].name
    connection, folder = Connection.read(setup.folder), [setup.folder] * setup.folder.exists()
    if not (changed := installation.uninstall(setup) + folder):
        click.echo(f"{name} was not connected with --install. No file was changed.")
        return
    click.echo(f"{name} is disconnected.")
    _list(changed)
    if connection:
        try:
            Client.configured(data).post(f"/api/agents/{connection.agent_id}/revoke")
            click.echo("Its agent is revoked.")
        except click.ClickException as error:
            click.echo(f"Its agent could not be revoked, so do that in Settings at {connection.url}. {error.message}")


def _list(changed: list[Path]) -> None:
    click.echo("\n  ".join(["Changed:", *map(str, changed)]) if changed else "No file needed changing.")
