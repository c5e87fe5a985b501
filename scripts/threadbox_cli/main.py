"""The threadbox command and its subcommands."""

import gc
from importlib import import_module
from typing import cast

import click

from threadbox import __version__

_COMMANDS = {
    "ask": "ask.ask",
    "connect": "connect.connect",
    "disconnect": "connect.disconnect",
    "doctor": "doctor.doctor",
    "export": "export.export",
    "hand-over": "hand_over.hand_over",
    "hook": "hook.hook",
    "import": "import_.import_",
    "link": "link.link",
    "login": "login.login",
    "logout": "login.logout",
    "mcp": "mcp.mcp",
    "send": "send.send",
    "serve": "serve.serve",
    "service": "service.service",
    "work": "work.work",
}


class _ImportedOnUse(click.Group):
    """So that no command waits for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, name = _COMMANDS[cmd_name].split(".")
        return cast(click.Command, getattr(import_module(f"threadbox_cli.commands.{module}"), name))


@click.group(cls=_ImportedOnUse, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """One inbox for you and all your AI agents.

    Commands other than serve talk to THREADBOX_URL with THREADBOX_TOKEN, else to the server named by login,
    else to the one on this machine. Inside a connected agent they act as that agent.
    """
    # Or leaving would begin with a search for garbage through all that was imported.
    gc.freeze()
