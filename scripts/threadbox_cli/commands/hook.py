"""threadbox hook"""

import click


@click.command(hidden=True, add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("ignored", nargs=-1, type=click.UNPROCESSED)
def hook(ignored: tuple[str, ...]) -> None:
    """An unknown command exits with 2, which a client whose settings still name this one would read as a block."""
    click.echo("This hook does nothing. Remove it from your settings, and run threadbox connect --install.", err=True)
