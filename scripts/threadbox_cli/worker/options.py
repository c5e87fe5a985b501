"""What every round of one worker shares."""

from dataclasses import dataclass
from pathlib import Path

from threadbox_cli.clients.driver import Driver
from threadbox_cli.server.client import Client
from threadbox_cli.terminal.connection import Json
from threadbox_cli.worker.folders import Folder
from threadbox_host.data_folder import DataFolder


@dataclass(frozen=True)
class Setting:
    agent: Client
    profile: Json
    driver: Driver
    command: tuple[str, ...]
    """What the person gave after --."""
    folders: list[Folder]
    worktrees: bool
    lease_seconds: int
    data: DataFolder

    @property
    def threads_folder(self) -> Path:
        return self.data.conversations(self.profile["id"])
