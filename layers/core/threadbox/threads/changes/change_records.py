"""A thread's changes as its worker last reported them, its errands, and a machine's worktrees."""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import Field

from threadbox.common import ids
from threadbox.model.record import Key, Record, Value

ChangesState = Literal["open", "landed", "discarded"]
ErrandKind = Literal["merge", "pull_request", "discard", "undo", "redo", "checks", "fetch_file"]
ErrandStatus = Literal["queued", "running", "done", "failed"]
WORKTREES_REMEMBERED_FOR = timedelta(days=30)


class FileChange(Value):
    path: str
    added: int = 0
    removed: int = 0
    version: str = Field(default="", description="It differs whenever this file's diff does.")
    before_file_id: str | None = Field(default=None, description="For a picture.")
    after_file_id: str | None = None


class PullRequest(Value):
    url: str | None = None
    branch: str
    state: Literal["pushed", "open", "merged", "closed"] = Field(description="With pushed, url is where to open one.")
    checks: Literal["pending", "passed", "failed"] | None = None
    is_current: bool = Field(default=True, description="It holds the changes as they are now.")


class CheckResult(Value):
    revision: str
    command: str
    passed: bool
    output: str = Field(default="", description="Its end.")


class Reported(Value):
    revision: str = Field(description="Names the changes exactly as they are shown.")
    state: ChangesState = "open"
    branch: str | None = Field(default=None, description="Null if the thread has no worktree.")
    base: str | None = Field(default=None, description="The branch that it lands on.")
    files: list[FileChange] = []
    file_count: int = Field(default=0, description="It can be more than files lists.")
    added: int = 0
    removed: int = 0
    file_id: str | None = Field(default=None, description="The whole diff.")
    notes: list[str] = Field(default=[], description="What is left out, and why, in Markdown.")
    can_undo: bool = False
    can_redo: bool = False
    check: CheckResult | None = None
    pull_request: PullRequest | None = None
    machine: str = ""

    @property
    def current_check(self) -> CheckResult | None:
        return self.check if self.check and self.check.revision == self.revision else None

    @property
    def file_ids(self) -> set[str]:
        pictures = (id for each in self.files for id in (each.before_file_id, each.after_file_id))
        return {*filter(None, [self.file_id, *pictures])}


class ThreadChanges(Record):
    """Apart from its thread's head, since it is large and no row needs it whole."""

    KIND = "thread_changes"

    thread_id: str
    person_id: str = ""
    agent_id: str = ""
    keeper: str = ""
    """Tells the machine that has the files from any other with the same agent."""
    reported: Reported | None = None
    post_seq: int = 0
    """The thread's last post when this revision was first reported. Comments hang from it."""
    errands: int = 0
    """How many have been asked for."""
    pending: list[int] = []
    last_errand: int = 0
    """The latest that was more than fetching a file."""

    @staticmethod
    def at(thread_id: str) -> Key["ThreadChanges"]:
        return Key(f"changes#{thread_id}", "changes")

    @property
    def key(self) -> Key["ThreadChanges"]:
        return self.at(self.thread_id)


class Errand(Record):
    KIND = "errand"

    thread_id: str
    scope_id: str
    number: int
    kind: ErrandKind
    agent_id: str
    keeper: str
    revision: str
    shown_file_id: str | None = None
    message: str | None = None
    path: str | None = None
    created_at: datetime
    status: ErrandStatus = "queued"
    lease_until: datetime | None = None
    is_committed: bool = False
    """Its worker has begun to change things, so it can no longer be called off."""
    reason: str | None = None
    conflicts: list[str] = []
    file_id: str | None = None

    @staticmethod
    def at(thread_id: str, number: int) -> Key["Errand"]:
        return Key(f"changes#{thread_id}", f"errand#{number:08d}")

    @property
    def key(self) -> Key["Errand"]:
        return self.at(self.thread_id, self.number)

    @property
    def errand_id(self) -> str:
        return ids.errand_id(self.thread_id, self.number)

    @property
    def is_pending(self) -> bool:
        return self.status in ("queued", "running")


class Worktree(Value):
    thread_id: str
    path: str
    size: int = Field(description="In bytes.")
    holds: list[str] = Field(default=[], description="Once landed or discarded: some of what exists only there.")


class MachineWorktrees(Record):
    KIND = "worktrees"

    person_id: str
    agent_id: str
    machine: str
    worktrees: list[Worktree]
    reported_at: datetime

    @staticmethod
    def partition(person_id: str) -> str:
        return f"worktrees#{person_id}"

    @property
    def key(self) -> Key["MachineWorktrees"]:
        return Key(self.partition(self.person_id), f"{self.agent_id}#{ids.digest(self.machine)[:16]}")

    @property
    def discard_at(self) -> datetime:
        return self.reported_at + WORKTREES_REMEMBERED_FOR
