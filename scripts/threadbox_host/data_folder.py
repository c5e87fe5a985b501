"""The folder that holds a local Threadbox's data."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

from threadbox_host.file_lock import try_lock
from threadbox_host.whole_files import write_privately


class FolderInUse(Exception):
    pass


@dataclass(frozen=True)
class Credentials:
    url: str
    token: str

    @classmethod
    def read(cls, path: Path) -> Self | None:
        try:
            stored = json.loads(path.read_bytes())
            return cls(stored["url"], stored["token"])
        except (FileNotFoundError, PermissionError, ValueError, KeyError, TypeError):
            return None

    def write(self, path: Path) -> None:
        write_privately(path, json.dumps(vars(self), indent=2) + "\n")


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @property
    def journal(self) -> Path:
        return self.path / "threadbox.sqlite"

    @property
    def objects(self) -> Path:
        return self.path / "objects"

    @property
    def credentials(self) -> Path:
        return self.path / "credentials.json"

    @property
    def login(self) -> Path:
        """This machine's credential for a Threadbox elsewhere."""
        return self.path / "login.json"

    @property
    def parameters(self) -> Path:
        return self.path / "secrets.json"

    @property
    def agents(self) -> Path:
        return self.path / "agents"

    def agent_token(self, agent_id: str) -> Path:
        return self.agents / agent_id

    @property
    def worktrees(self) -> Path:
        """New ones are made outside the data folder."""
        return self.path / "worktrees"

    @property
    def conversations(self) -> Path:
        return self.path / "conversations"

    @property
    def allowed(self) -> Path:
        """An empty file for each of a project's commands that the person has allowed."""
        return self.path / "allowed"

    @property
    def checkpoints(self) -> Path:
        return self.path / "checkpoints"

    @property
    def workers(self) -> Path:
        return self.path / "workers"

    def lock(self) -> IO[bytes]:
        if (lock := lock_folder(self.path)) is None:
            raise FolderInUse(f"Another Threadbox is using {self.path}. Stop it, or choose another --data.")
        # The folder may be one that others can read.
        self.journal.touch(mode=0o600)
        return lock

    def read_credentials(self) -> Credentials | None:
        return Credentials.read(self.credentials)

    def write_credentials(self, credentials: Credentials) -> None:
        credentials.write(self.credentials)


def lock_folder(path: Path) -> IO[bytes] | None:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return try_lock(path / "lock")
