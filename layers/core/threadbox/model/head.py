"""A thread's head: its current state. Every post rewrites it, so it stays small."""

from datetime import datetime
from typing import Literal, NamedTuple

from threadbox.model.accounts import Participant
from threadbox.model.activity import Position
from threadbox.model.messages import Source, Via
from threadbox.model.record import THREAD_PREFIX, Key, Listing, Record, Value, latest_first
from threadbox.model.seen import Mark
from threadbox.model.work import Delegator, Work

Status = Literal["idle", "queued", "running", "cancelled", "closed"]

MEMORY = "memory"


class Project(Value):
    id: str
    name: str


CHAT = Source(key="chat", name="Chat", symbol="💬")


class Shelf(NamedTuple):
    """A part of a scope's catalog with a list and a tally of its own, so that no usual view reads past a thread."""

    closed: bool
    memory: bool
    archived: bool

    @property
    def name(self) -> str:
        return "+".join(field for field in self._fields if getattr(self, field)) or "open"

    def list_name(self, scope_id: str) -> str:
        return f"catalog#{scope_id}#{self.name}"


class Parent(Value):
    """How a child hangs from its parent."""

    thread_id: str
    scope_id: str
    root_id: str
    depth: int
    delegator: Delegator | None = None
    branched_from: Mark | None = None


class LastPost(Value):
    seq: int
    number: int
    at: datetime
    author: Participant
    preview: str
    shared_preview: str | None = None
    """For agents that take no part, if it differs."""
    for_agents: list[str] = []


class Stake(Value):
    """One person's part in a thread."""

    posted_seq: int = 0
    """Their last post that shows that they had read all before it."""
    answered: list[int] = []
    """Later posts that they answered from a row or a push, and those answers. The rest after it is still unseen."""
    flagged_seq: int = 0
    """The latest post that needed their input without asking a question."""
    asking_posts: int = 0
    """How many posts still hold a question for them."""
    requested: int = 0
    """The latest activity that asked them for anything."""
    mentioned: bool = False
    via: Via | None = None
    """The chat of their last post, which agents' replies go back to."""


class Close(Value):
    request_id: str
    version: int
    by: str
    final_at: datetime | None = None
    """Until then waits are not told of it, since it may yet be undone."""


class Counts(Value):
    files: int
    added: int
    removed: int


class ChangesBrief(Value):
    to_review: Counts | None = None
    errands_for: str | None = None
    """The agent for which errands wait."""
    news: int = 0
    """Counts reports and the steps of errands. Neither is an activity."""


class Head(Record):
    KIND = "head"

    thread_id: str
    scope_id: str
    """A group's id, or for a home its person's."""
    owner: Participant
    project: Project
    title: str
    created_at: datetime
    started_by: Participant | None = None
    """The owner, one of their agents, or Threadbox. Early threads did not record it."""
    renamed: bool = False
    """Its title was changed by hand, so it no longer follows the first post."""
    description: str | None = None
    summary: str | None = None
    category: str | None = None
    tags: list[str] = []
    thread_name: str | None = None
    source: Source | None = None
    context_id: str | None = None
    origin: str | None = None
    """The pointer of the task that the thread belongs to."""
    parent: Parent | None = None

    version: int = 0
    """The public number that Undo depends on. `rev` also counts changes that leave a close current."""
    lifecycle_version: int = 0
    close: Close | None = None
    settled: Position | None = None
    """Where in the log its conclusion is."""
    archived: bool = False
    work: Work = Work()
    base_branch: str | None = None
    changes: ChangesBrief | None = None
    active_children: int = 0
    """On a root: how much delegated work is queued or running, at any depth."""
    delegated_to: list[str] = []
    """The scopes of the work that was delegated from here."""

    activities: int = 0
    last_post: LastPost | None = None
    last_agent_id: str | None = None
    last_event: int = 0
    """The latest activity that a wait could return, so that an idle wait reads the head alone."""
    last_reply: int = 0
    """The activity number of the latest post by a person."""
    last_mention: int = 0
    """The latest activity that added or removed a mention."""
    last_signal: int = 0
    """The latest activity that raised a signal."""
    last_relayed: int = 0
    """The latest post that is owed to a chat."""
    last_plan: int = 0
    """The latest post that asked to go ahead with a plan."""
    delivery_changes: int = 0
    """Counts news of posts reaching a chat, and of answers reaching an agent. Neither is an activity."""
    people: dict[str, Stake] = {}
    agents: dict[str, int] = {}
    """The agents that take part, each from a post on. The one that started it and its assignee need no entry."""

    @staticmethod
    def at(thread_id: str) -> Key["Head"]:
        return Key(THREAD_PREFIX + thread_id, "head")

    @property
    def key(self) -> Key["Head"]:
        return self.at(self.thread_id)

    @property
    def listing(self) -> Listing | None:
        # A child in another scope than its parent's is an orphan to some of its readers.
        if self.parent and self.parent.scope_id == self.scope_id:
            return None
        order = latest_first(self.last_post_at) + self.thread_id
        return Listing(self.shelf.list_name(self.scope_id), order, self.project.id)

    @property
    def shelf(self) -> Shelf:
        memory = any(tag.casefold() == MEMORY for tag in self.tags)
        return Shelf(self.close is not None and not self.active_children, memory, self.archived)

    @property
    def is_asking(self) -> bool:
        return any(stake.asking_posts for stake in self.people.values())

    @property
    def root_id(self) -> str:
        return self.parent.root_id if self.parent else self.thread_id

    @property
    def posts(self) -> int:
        return self.last_post.seq if self.last_post else 0

    @property
    def last_post_at(self) -> datetime:
        return self.last_post.at if self.last_post else self.created_at

    @property
    def end(self) -> Position:
        return Position(self.posts, self.activities)
