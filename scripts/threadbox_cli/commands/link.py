"""threadbox link"""

from pathlib import Path

import click

from threadbox_cli.server.client import Client, data_option


@click.command()
@data_option
def link(data: Path | None) -> None:
    """Print a new sign-in link. It works once, within a day."""
    click.echo(Client.configured(data).post("/api/sign-in-links")["link"])
