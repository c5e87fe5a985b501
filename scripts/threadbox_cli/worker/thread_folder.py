"""What a worker keeps on disk about one thread, so that its conversation and its finished work outlast the worker."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import IO, Any
from weakref import WeakValueDictionary

from threadbox_cli.machine.notes import Note
from threadbox_cli.machine.places import work_folder
from threadbox_host.data_folder import lock_folder

HAND_OVER_SECONDS = 15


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
    """From an earlier release: the files as they were before the changes that no diff has shown yet."""
    shown_through: int = 0
    """The last round whose diff has been posted."""
    news_told: int = 0
    """How much of what the person has done with the files the conversation knows."""
    rewind_before: str | None = None
    mode: str | None = None
    """Outside of planning, if not the client's usual one. The person chose it, in the thread or on an approval."""
    mode_version: int = 0
    """Of the last choice in the thread that `mode` and `planning` follow from."""
    joined: list[str] = field(default_factory=list)
    """Posts that the conversation was given in the middle of a round."""
    finished: list[str] = field(default_factory=list)
    """Revisions of posts that had a turn of their own which ended well, whatever became of their round."""
    cost_usd: float | None = None
    """The conversation's total, as far as rounds have counted it. None if it has had turns that none counted."""


class InUse(Exception):
    """Another worker on this machine has the thread's conversation, or one of its rounds."""


class ThreadFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.thread_id = path, path.name
        self.unposted_reply = Note(path / "reply.json")
        self.is_wanted = (path / "wanted").exists
        """By a terminal."""
        self._facts = Note(path / "facts.json")
        self._lock: IO[bytes] | None = None
        self._holders = 0
        self.is_busy = False
        """With a round, an errand or a tidying-up of this worker's."""

    @property
    def files(self) -> Path:
        """A conversation from an earlier release knows its files by their place in the data folder."""
        earlier = self.path / "files"
        return earlier if any(earlier.glob("*")) else work_folder("files") / self.thread_id

    @property
    def facts(self) -> Facts:
        return Facts(**self._facts.read() or {})

    def change(self, **facts: Any) -> None:
        if (changed := replace(before := self.facts, **facts)) != before:
            self._facts.write(asdict(changed), durable=True)

    @contextmanager
    def held(self) -> Iterator[None]:
        """A round and a conversation of this worker can hold it together."""
        if self._lock is None and (lock := lock_folder(self.path)):
            self._lock = lock
        if self._lock is None:
            raise InUse
        self._holders += 1
        try:
            yield
        finally:
            self._holders -= 1
            if not self._holders:
                self._lock.close()
                self._lock = None

    @contextmanager
    def busy(self) -> Iterator[None]:
        if self.is_busy:
            raise InUse
        self.is_busy = True
        try:
            yield
        finally:
            self.is_busy = False

    def take_from_its_worker(self) -> None:
        """From another process. Raises InUse if a round goes on meanwhile."""
        (self.path / "wanted").touch()
        try:
            deadline = time.monotonic() + HAND_OVER_SECONDS
            while time.monotonic() < deadline:
                with suppress(InUse), self.held():
                    return
                time.sleep(0.1)
            raise InUse
        finally:
            (self.path / "wanted").unlink(missing_ok=True)


class ThreadFolders:
    """Those of one agent. There is only ever one object for each, since that holds its lock."""

    def __init__(self, path: Path) -> None:
        self._path, self._known = path, WeakValueDictionary[str, ThreadFolder]()

    def __getitem__(self, thread_id: str) -> ThreadFolder:
        return self._known.setdefault(thread_id, ThreadFolder(self._path / thread_id))

    def __iter__(self) -> Iterator[ThreadFolder]:
        return (self[each.name] for each in sorted(self._path.glob("*/")))
