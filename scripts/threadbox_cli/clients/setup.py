"""What `threadbox connect` and `threadbox doctor` need of a client."""

import os
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from threadbox_cli.client_settings.settings_files import SettingsFile
from threadbox_cli.machine.notes import Json
from threadbox_cli.terminal import tool_calls
from threadbox_cli.terminal.connection import Connection, command, python
from threadbox_cli.terminal.open_prompts import only_while_any_is_open

QUICK_SECONDS = 10
LONGEST_WAIT_SECONDS = 50
"""Many clients give up on a tool's call after a minute."""
OUR_TOOLS = {"matcher": f"{tool_calls.PREFIX}.*"}


@dataclass(frozen=True)
class Setup:
    name: str
    home_variable: str | None
    default_home: str
    files: Callable[[Connection], list[SettingsFile]]
    next_step: str
    tested_version: str | None = None
    """Of its program, which is called as its folder is."""
    obstacle: Callable[[Path], str | None] = lambda home: None
    """What in the person's own settings keeps the hooks from running, with the remedy."""
    check_hooks: Callable[[], str] | None = None
    """Says that the client will run them, or raises click.ClickException with the remedy."""

    @property
    def folder(self) -> Path:
        home = os.environ.get(self.home_variable or "") or self.default_home
        return Path(home).expanduser().absolute() / "threadbox"


def hook(job: str, connection: Connection, timeout: int = QUICK_SECONDS) -> Json:
    # With exec the client is the hook's parent, so the hook gets its signals and sees it die.
    return {"type": "command", "command": f"exec {shlex.join(command(job, connection.folder))}", "timeout": timeout}


def hook_after_a_call(job: str, connection: Connection) -> Json:
    plain = hook(job, connection)
    return plain | {"command": only_while_any_is_open(connection, plain["command"])}


def mcp_server(connection: Connection, longest_wait: int = LONGEST_WAIT_SECONDS) -> Json:
    program, *arguments = python("threadbox_cli", "mcp", "--connection", str(connection.folder))
    return {"command": program, "args": [*arguments, "--longest-wait", str(longest_wait)]}
