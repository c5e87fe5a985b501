"""What the person chose when they started a worker."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from threadbox_cli.clients.driver import Driver
from threadbox_cli.machine.notes import digest
from threadbox_cli.server.agents import MACHINE
from threadbox_host.data_folder import DataFolder


@dataclass(frozen=True)
class Options:
    driver: Driver | None
    """None for a plain command."""
    command: tuple[str, ...]
    """What they gave after --."""
    folders: dict[str, Path]
    """By project."""
    jobs: int
    worktrees: bool
    lease_seconds: int
    data: DataFolder
    command_line: Callable[..., str]
    """From the words of a threadbox command, what to paste into a terminal on this machine."""
    allows_unasked: bool = False

    @property
    def worker(self) -> str:
        """Tells it from its agent's other workers, across restarts."""
        return digest(MACHINE, [*map(str, self.folders.values())] if self.driver else [self.command, str(Path.cwd())])
