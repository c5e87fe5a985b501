"""How one agent client reaches Threadbox. It is kept in a private folder beside that client's settings."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import IO, NamedTuple, Self

from threadbox_cli.machine.notes import Json
from threadbox_host.file_lock import try_lock

FILE = "connection.json"
GRACE_SECONDS = 15
UNATTENDED_WAIT_SECONDS = 600


class Connection(NamedTuple):
    folder: Path
    url: str
    token: str
    agent_id: str
    grace_seconds: int = GRACE_SECONDS
    unattended_wait_seconds: int = UNATTENDED_WAIT_SECONDS
    private: Sequence[str] = ()
    """The paths that the client is denied."""

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        try:
            return cls(folder, **json.loads((folder / FILE).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    @property
    def outbox(self) -> Path:
        return self.folder / "outbox"

    @property
    def states(self) -> Path:
        return self.folder / "states"

    def as_json(self) -> str:
        return json.dumps({name: value for name, value in self._asdict().items() if name != "folder"}, indent=2) + "\n"

    def lock_of(self, job: str) -> IO[bytes] | None:
        """For a job of which only one runs at a time. None if another process holds it."""
        return try_lock(self.folder / f"{job}.lock")

    def keep_running(self, job: str) -> None:
        if lock := self.lock_of(job):
            lock.close()
            self.start(job)

    def start(self, job: str, event: Json | None = None) -> None:
        """Runs a job that outlives the hook, and holds none of the client's pipes or folders open."""
        import subprocess

        nowhere = subprocess.DEVNULL
        started = subprocess.Popen(
            command(job, self.folder),
            stdin=subprocess.PIPE,
            stdout=nowhere,
            stderr=nowhere,
            cwd="/",
            start_new_session=True,
        )
        assert started.stdin
        with started.stdin:
            started.stdin.write(json.dumps(event).encode() if event else b"")


def hooks_are_off() -> bool:
    return os.environ.get("THREADBOX_HOOKS", "").strip().lower() == "off"


def command(job: str, folder: Path) -> list[str]:
    return python("threadbox_cli.hooks", job, str(folder))


def python(module: str, *arguments: str) -> list[str]:
    # Clients run it inside a repository. -E and -P keep Python from importing that repository's files.
    return [sys.executable, "-E", "-P", "-m", module, *arguments]


class Round(NamedTuple):
    """The round of `threadbox work` that started this client. The worker posts the final words itself."""

    thread_id: str
    url: str
    token: str
    round_id: str | None

    @classmethod
    def current(cls) -> Self | None:
        found = [os.environ.get(f"THREADBOX_{name}", "") for name in ("THREAD_ID", "URL", "TOKEN")]
        return cls(found[0], found[1], found[2], os.environ.get("THREADBOX_ROUND_ID")) if all(found) else None
