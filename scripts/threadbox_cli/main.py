"""The threadbox command and its subcommands."""

import click

from threadbox import __version__
from threadbox_cli.commands.ask import ask
from threadbox_cli.commands.connect import connect, disconnect
from threadbox_cli.commands.doctor import doctor
from threadbox_cli.commands.export import export
from threadbox_cli.commands.hand_over import hand_over
from threadbox_cli.commands.hook import hook
from threadbox_cli.commands.import_ import import_
from threadbox_cli.commands.link import link
from threadbox_cli.commands.mcp import mcp
from threadbox_cli.commands.send import send
from threadbox_cli.commands.serve import serve
from threadbox_cli.commands.service import service
from threadbox_cli.commands.work import work


@click.group(
    commands=[
        serve,
        link,
        connect,
        disconnect,
        doctor,
        service,
        send,
        ask,
        work,
        hand_over,
        mcp,
        hook,
        export,
        import_,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__)
def main() -> None:
    """One inbox for you and all your AI agents.

    Commands other than serve talk to THREADBOX_URL with THREADBOX_TOKEN, or else to the server on this machine.
    """
