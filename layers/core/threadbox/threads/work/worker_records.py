"""Which workers are there, and what the one in a thread is doing."""

from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from threadbox.model.head import Project
from threadbox.model.record import Key, Record, Value
from threadbox.threads.options.option_records import OptionsInUse, Reported, Word

REMEMBERED_FOR = timedelta(days=30)


class UsageLimit(Reported):
    name: Word = Field(description="Such as 5 hours.")
    used_percent: Annotated[int, Field(ge=0, le=100)]
    resets_at: AwareDatetime | None = None


class Worker(Record):
    KIND = "worker"

    person_id: str
    agent_id: str
    worker_id: str
    machine: str = ""
    projects: list[Project] = []
    """One for each of its folders. With none, it takes work in any project."""
    online_until: datetime
    held_up: dict[str, str] = {}
    """By each thread that waits for its folder, the one that is at work there."""
    branches: dict[str, list[str]] = {}
    """By project id: those that a worktree can start from, the usual one first."""
    client: str = ""
    limits: list[UsageLimit] = []

    @staticmethod
    def partition(person_id: str) -> str:
        return f"workers#{person_id}"

    @property
    def key(self) -> Key["Worker"]:
        return Key(self.partition(self.person_id), f"{self.agent_id}#{self.worker_id}")

    @property
    def discard_at(self) -> datetime:
        return self.online_until + REMEMBERED_FOR


class Step(Value):
    text: str
    status: Literal["pending", "in_progress", "completed"] = "pending"


class Progress(Record):
    """Apart from its thread's partition, so that a change costs one small write and no projection."""

    KIND = "progress"

    thread_id: str
    person_id: str = ""
    round: int = 0
    doing: str = ""
    checklist: list[Step] = []
    open_with: str = ""
    machine: str = ""
    agent_id: str = ""
    in_use: OptionsInUse = OptionsInUse()
    mode_version: int = 0
    """Of the last choice of a mode that has reached the agent."""

    @property
    def key(self) -> Key["Progress"]:
        return Key(f"progress#{self.thread_id}", "progress")
