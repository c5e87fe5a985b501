"""threadbox doctor"""

from functools import partial
from pathlib import Path

import click

from threadbox_cli.commands.identity import acting_client
from threadbox_cli.commands.shared import command_line, data_option
from threadbox_cli.machine.places import data_folder
from threadbox_cli.setup.checks import checks


@click.command()
@data_option
def doctor(data: Path | None) -> None:
    """Check the server, its chat bots, this machine's workers and its terminals. Exits with 1 if a check fails."""
    failed = False
    for name, check in checks(partial(acting_client, data), data_folder(data), partial(command_line, data=data)):
        try:
            click.echo(f"{click.style('ok  ', fg='green')}  {name}: {check()}")
        except click.ClickException as failure:
            click.echo(f"{click.style('FAIL', fg='red')}  {name}: {failure.message}")
            failed = True
    raise SystemExit(failed)
