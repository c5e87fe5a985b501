"""The work in a thread: whose it is, what is queued and which round runs."""

from datetime import datetime
from typing import Literal

from threadbox.model.accounts import Participant
from threadbox.model.record import Key, Record, Value, earliest_first

Relation = Literal["subthread", "delegated"]
Stoppage = Literal["failed", "cut_off", "no_worker"]


class Assignee(Participant):
    person_id: str
    uninvited: bool = False
    """An agent that takes no part in the thread assigned it."""


class Inputs(Value):
    """The first `count` posts from `first_seq` on that are marked as input. Two numbers hold a queue of any length."""

    first_seq: int
    count: int
    since: datetime


class Round(Value):
    inputs: Inputs
    lease_seconds: int
    lease_until: datetime
    after_seq: int | None = None
    """The thread's last post when it was claimed."""
    input_edited: bool = False
    """Its worker has words that the thread no longer shows."""


class Handover(Value):
    """Input that a wait took from the queue for a caller who may have gone. A function cannot see that."""

    seq: int
    session: str | None = None
    due_at: datetime
    """From when a worker can claim it, unless the caller has shown by then that it has it."""
    in_round: bool = False
    """It is the running round's, and shares the fate of that round's own input."""


class Pause(Value):
    """A round whose lease ran out. Its worker may only be asleep, so it can go on until somebody takes its input."""

    round: Round
    handovers: list[Handover] = []
    lapses: int = 0
    """Before this one."""
    later_seq: int
    """Where the queued input that is not the round's begins."""


class AgentOptions(Value):
    """Each is one of the client's own values, or null for whatever it uses by itself."""

    model: str | None = None
    effort: str | None = None
    mode: str | None = None


class Work(Value):
    assignee: Assignee | None = None
    queued: Inputs | None = None
    round: Round | None = None
    paused: Pause | None = None
    cut_off_at: datetime | None = None
    """A round had begun on the queued input, and was last known to run then."""
    stopped_since: datetime | None = None
    """It cannot go on without a person."""
    handovers: list[Handover] = []
    rounds: int = 0
    """How many have started. The running one has this number."""
    lapses: int = 0
    cancelled: bool = False
    failed: Inputs | None = None
    """The input of the last round, if that failed or was cancelled and no other has begun. Its count can be 0."""
    failed_handovers: list[int] = []
    """The posts that joined that round, which a retry must not leave out."""
    others_through: int = 0
    """Input up to this post is queued for the assignee because somebody other than its person asked for that."""
    options: AgentOptions = AgentOptions()
    mode_version: int = 0
    """Counts choices of a mode. An approval can move the agent to another, so even the same choice must reach it."""
    steering: list[int] = []
    """Queued posts that the running round is asked to take."""
    resets_at: datetime | None = None
    """The last round failed at a usage limit, which lasts until then."""
    continues: bool = False
    """Its person has asked for that round to be tried again at the reset."""


class Delegator(Value):
    id: str
    person_id: str
    chose: str | None = None
    """The assignee that they chose. No other agent gets to post in the parent."""
    starts_work: bool = True
    """Whether the summary may become the parent's input. Otherwise it would be a way round the person's Allow."""


class Outcome(Value):
    """How a round ended. The round's own post has it, and so does the summary in its parent."""

    thread_id: str
    scope_id: str
    failed: bool = False
    delegator_id: str | None = None


class Child(Record):
    """Leads from a thread to one of its children."""

    KIND = "child"

    relation: Relation
    of: str
    """For delegated work its parent; for a subthread its root, so that one read gives the whole tree."""
    thread_id: str
    scope_id: str
    created_at: datetime

    @staticmethod
    def partition(relation: Relation, of: str) -> str:
        return f"children#{of}#{relation}"

    @property
    def key(self) -> Key["Child"]:
        return Key(self.partition(self.relation, self.of), earliest_first(self.created_at) + self.thread_id)
