"""Every agent client. Its folder has whichever of driver.py, hooks.py and setup.py it needs.

Each is imported only when it is used, since a hook must start in a few milliseconds.
"""

import os
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Literal, cast

from threadbox_cli.machine.notes import Json
from threadbox_cli.terminal.connection import Connection

if TYPE_CHECKING:
    from threadbox_cli.clients.driver import Driver
    from threadbox_cli.clients.setup import Setup

ANY_AGENT = "acp"
"""It is no program of its own: the person names one that speaks its protocol."""
CLIENTS = {
    "claude": "CLAUDECODE",
    "codex": "CODEX_THREAD_ID",
    "cursor": "CURSOR_AGENT",
    "gemini": "",
    "opencode": "",
    ANY_AGENT: "",
}
"""One that can be connected has a variable that it sets for the commands that it runs."""
Hook = Callable[[str, Connection, Json], int]
"""Runs a job for one of the client's events, and returns the exit code."""


def having(part: Literal["driver", "hooks", "setup"]) -> list[str]:
    return [each for each in CLIENTS if Path(__file__).with_name(each).joinpath(f"{part}.py").exists()]


def enclosing() -> Connection | None:
    """That of the client which runs this process, if it has been connected."""
    found = (Connection.read(setup(client).folder) for client, variable in CLIENTS.items() if os.environ.get(variable))
    return next(filter(None, found), None)


def connection_folders() -> list[Path]:
    return [setup(client).folder for client in having("setup")]


def driver(client: str) -> "Driver":
    return cast("Driver", import_module(f"{__package__}.{client}.driver").DRIVER)


def hooks(client: str) -> Hook:
    return cast("Hook", import_module(f"{__package__}.{client}.hooks").run)


def setup(client: str) -> "Setup":
    return cast("Setup", import_module(f"{__package__}.{client}.setup").SETUP)
