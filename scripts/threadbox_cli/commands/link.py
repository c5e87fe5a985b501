"""threadbox link"""

from pathlib import Path

import click

from threadbox_cli.commands.identity import require_a_person
from threadbox_cli.commands.shared import data_option
from threadbox_cli.server import api
from threadbox_cli.server.client import Client


@click.command()
@data_option
def link(data: Path | None) -> None:
    """Print a new sign-in link. It works once, within a day."""
    require_a_person()
    click.echo(Client.configured(data).call(api.create_sign_in_link())["link"])
