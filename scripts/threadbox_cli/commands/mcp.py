"""threadbox mcp"""

from pathlib import Path

import click

from threadbox_cli.clients.setup import LONGEST_WAIT_SECONDS
from threadbox_cli.commands.identity import acting_client
from threadbox_cli.commands.shared import data_option
from threadbox_cli.server.agents import acting_as
from threadbox_cli.server.client import Client
from threadbox_cli.terminal.connection import Connection


@click.command()
@click.option("--as", "name", metavar="NAME", default="Assistant", show_default=True, help="The agent to act as.")
@click.option(
    "--dir",
    "folder",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    default=".",
    help="The only folder that files are attached from. Default: the one that it starts in.",
)
@click.option(
    "--longest-wait",
    type=click.IntRange(1, 86_400),
    default=LONGEST_WAIT_SECONDS,
    metavar="SECONDS",
    show_default=True,
    help="How long one call may wait. Keep it under the client's limit for a call.",
)
@click.option("--tools", type=click.Choice(["all", "inbox"]), default="all", help="With inbox, offer only five tools.")
@click.option("--connection", type=click.Path(path_type=Path), help="The folder that connect --install made.")
@data_option
def mcp(name: str, folder: Path, longest_wait: int, tools: str, connection: Path | None, data: Path | None) -> None:
    """Serve Threadbox's tools over standard input and output, for an MCP client to start.

    Its waits cost the server nothing, and create_upload also takes a file's path. With an agent's THREADBOX_TOKEN it
    acts as that agent. Otherwise it acts as the agent named by --as, which is made if need be.
    """
    # The SDK takes a second to import, which no other command should pay.
    from threadbox_cli.mcp.remote_tools import RemoteTools
    from threadbox_cli.mcp.stdio_server import serve

    def sign_on() -> Client:
        if connection is None:
            return acting_as(acting_client(data), name, data)
        if (installed := Connection.read(connection)) is None:
            raise click.ClickException(f"{connection} holds no connection. Run threadbox connect --install again.")
        return Client.at(installed.url, installed.token)

    serve(RemoteTools(sign_on, tools, kept_in=connection), folder, longest_wait)
