"""A person's inbox: rows, and the lists that they stand in."""

from datetime import datetime
from typing import Any, Literal, NamedTuple, Self, cast

from pydantic import ConfigDict, Field, ValidationInfo, field_serializer, field_validator

from threadbox.inbox.counts.count_records import Entry
from threadbox.model.accounts import Participant
from threadbox.model.head import Counts, Project, Status
from threadbox.model.record import Listing, Value, earliest_first, latest_first
from threadbox.model.work import Stoppage

Section = Literal["stopped", "holding", "waiting", "sent", "new", "quiet"]

SNOOZED = "snoozed"
_ON_THE_ENTRY = {"thread_id", "project"}


class Sent(Value):
    at: datetime
    checked_at: datetime | None
    awaits: list[str] = Field(default=[], description="The agents that have not picked it up yet.")


class RowApproval(Value):
    """It offers Allow only if `action` is there, which is then the whole action."""

    action: str | None
    options: list[str]


class RowQuestion(Value):
    """The question that a row leads with. It has options only if one click can answer the whole row."""

    post_id: str
    key: str
    prompt: str
    options: list[str]
    recommended: str | None
    approval: RowApproval | None = None
    has_draft: bool = Field(default=False, description="Unsent words or comments wait in the thread.")


class Row(Value):
    # Defaults are not stored, and an entry that fits in a kilobyte costs half as much to write.
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    thread_id: str
    title: str
    preview: str
    author: Participant | None
    project: Project
    group_id: str | None = None
    thread_name: str | None = None
    source: str = "chat"
    section: Section
    unread: bool = True
    unseen: int = 0
    mentioned: bool = False
    marked_unread: bool = False
    snoozed_until: datetime | None = None
    answered_not_sent: bool = False
    waiting_since: datetime | None = None
    stopped_work: Stoppage | None = Field(default=None, description="Why its work cannot go on without you.")
    to_review: Counts | None = Field(default=None, description="Its changes, while they wait to be landed.")
    question: RowQuestion | None = None
    open_questions: int = 0
    holds_up: int = 0
    sent: Sent | None = None
    status: Status = "idle"
    running: bool = False
    last_post_at: datetime

    @property
    def by_latest_post(self) -> str:
        return latest_first(self.last_post_at) + self.thread_id

    @property
    def order(self) -> str:
        """Sorts a section. Only posts and requests decide it, so reading never reorders."""
        if self.waiting_since is None:
            return self.by_latest_post
        most_held_up = f"{10**6 - self.holds_up:07d}" if self.section == "holding" else ""
        return most_held_up + earliest_first(self.waiting_since) + self.thread_id


class Lane(NamedTuple):
    """Rows that every filter takes or leaves together. Each lane has a list and a tally of its own."""

    section: Section
    source: str
    running: bool

    @classmethod
    def of(cls, row: Row) -> Self:
        return cls(row.section, row.source, row.running)

    @classmethod
    def named(cls, name: str) -> Self:
        section, source, *running = name.split("+")
        return cls(cast("Section", section), source, bool(running))

    @property
    def name(self) -> str:
        return f"{self.section}+{self.source}{'+running' if self.running else ''}"


class InboxEntry(Entry):
    """Holds a person's row for a thread, while they have one."""

    KIND = "inbox_entry"

    row: Row | None = None

    @field_serializer("row", when_used="json-unless-none")
    def _without_repeats(self, row: Row) -> dict[str, Any]:
        return row.model_dump(mode="json", exclude={*_ON_THE_ENTRY, "group_id"}, exclude_defaults=True)

    @field_validator("row", mode="before")
    @classmethod
    def _with_repeats(cls, row: Any, info: ValidationInfo) -> Any:
        if not isinstance(row, dict):
            return row
        repeats = {name: info.data.get(name) for name in _ON_THE_ENTRY}
        return row | repeats | {"group_id": group_id_of(info.data.get("scope_id", ""))}

    @property
    def order(self) -> str:
        return self.row.order if self.row else ""

    @staticmethod
    def list_name(of: str, lane_name: str) -> str:
        return f"{of}#{lane_name}"

    @property
    def listing(self) -> Listing | None:
        if self.row is None:
            return None
        lane_name = SNOOZED if self.row.snoozed_until else Lane.of(self.row).name
        return Listing(self.list_name(self.of, lane_name), self.order, self.project.id)

    @property
    def shown(self) -> object:
        return self.row


def group_id_of(scope_id: str) -> str | None:
    return scope_id if scope_id.startswith("g_") else None


def inbox_of(person_id: str) -> str:
    """Names the counts and the feed of a person's inbox."""
    return f"inbox#{person_id}"


def is_an_inbox(of: str) -> bool:
    return of.startswith(inbox_of(""))
