"""The folder that holds a local Threadbox's data."""

import fcntl
import json
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from threadbox_host.whole_files import write_privately


class FolderInUse(Exception):
    pass


@dataclass(frozen=True)
class Credentials:
    url: str
    token: str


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
    def parameters(self) -> Path:
        return self.path / "secrets.json"

    def agent_token(self, agent_id: str) -> Path:
        return self.path / "agents" / agent_id

    @property
    def worktrees(self) -> Path:
        return self.path / "worktrees"

    @property
    def conversations(self) -> Path:
        return self.path / "conversations"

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
        try:
            stored = json.loads(self.credentials.read_bytes())
            return Credentials(stored["url"], stored["token"])
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None

    def write_credentials(self, credentials: Credentials) -> None:
        write_privately(self.credentials, json.dumps(vars(credentials), indent=2) + "\n")


def lock_folder(path: Path) -> IO[bytes] | None:
    """Held until the file is closed or the process ends, however it ends. None if somebody else holds it."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = (path / "lock").open("wb")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        return None
    return lock
