"""What a worker keeps on disk about one thread, so that its conversation outlasts the worker."""

import threading
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import IO, Any

from threadbox_cli.terminal.conversation import Note
from threadbox_host.data_folder import lock_folder


@dataclass(frozen=True)
class Facts:
    folder: str | None = None
    project_id: str | None = None
    """The folder's, which a thread with no project of its own does not tell."""
    worktree: str | None = None
    conversation_id: str | None = None
    planning: bool = False
    told_through: int = 0
    """The last post that the conversation has been given."""
    answered: list[str] = field(default_factory=list)
    """Later posts, whose questions' answers it has been given too."""
    ended_at: int = 0
    """The last post that ended a round well here. A later one came from another machine."""
    round_id: str | None = None
    """Set while a round runs, and so after a worker has died in one."""
    snapshot: str | None = None
    """The files as they were before the changes that no diff has shown yet."""


class Kept:
    def __init__(self, threads_folder: Path, thread_id: str) -> None:
        self._folder, self._changing = threads_folder / thread_id, threading.Lock()
        self._note = Note(self._folder / "facts.json")
        self.files_folder = self._folder / "files"

    @property
    def facts(self) -> Facts:
        return Facts(**self._note.read() or {})

    def change(self, **facts: Any) -> None:
        with self._changing:
            self._note.write(asdict(replace(self.facts, **facts)))

    def lock(self) -> IO[bytes] | None:
        """None while a round of this thread runs, or is still stopping, in any worker on this machine."""
        lock = lock_folder(self._folder)
        self.files_folder.mkdir(exist_ok=True)
        return lock
