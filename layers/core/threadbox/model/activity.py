"""A thread's log: its posts and everything else that happened to it, numbered without gaps."""

from datetime import datetime
from typing import Literal, NamedTuple

from threadbox.common import ids
from threadbox.model.accounts import Participant
from threadbox.model.comments import Comment
from threadbox.model.files import Attachment
from threadbox.model.messages import PostDelivery, Via
from threadbox.model.questions import Answer, Ending, Question
from threadbox.model.record import Key, Listing, Record, Value
from threadbox.model.seen import Mark
from threadbox.model.work import Outcome

POSTS_PER_BUCKET = 100

LifecycleKind = Literal["closed", "restored", "settled", "reopened", "archived", "unarchived"]


class Position(NamedTuple):
    """A place in a log. Posts have their own count, so that "posts since" is a subtraction."""

    seq: int
    """The number of posts so far."""
    number: int
    """The number of activities so far, posts included."""


START = Position(0, 0)


def bucket(thread_id: str, seq: int) -> str:
    return f"log#{thread_id}#{seq // POSTS_PER_BUCKET}"


class Activity(Record):
    thread_id: str
    seq: int
    number: int
    author: Participant
    created_at: datetime

    @staticmethod
    def after_post(thread_id: str, position: Position) -> Key["Activity"]:
        """Sorts behind post `seq` and before the next, so posts and other activities share one order."""
        return Key(bucket(thread_id, position.seq), f"{position.seq:08d}#{position.number:010d}")

    @property
    def key(self) -> Key["Activity"]:
        return self.after_post(self.thread_id, self.position)

    @property
    def position(self) -> Position:
        return Position(self.seq, self.number)

    @property
    def mark(self) -> Mark | None:
        """What seeing it records, if it is something that can be seen."""
        return None


class Mentioned(Participant):
    since: int
    """The revision that added the mention."""


class Edited(Value):
    number: int
    at: datetime


class Cancellation(Value):
    by: Participant
    after: int
    """The thread's last activity at the time."""


class Post(Activity):
    """A post at its current revision. What it was at any earlier time can be worked out, so receipts point here."""

    KIND = "post"

    body: str = ""
    questions: list[Question] = []
    answers: list[Answer] = []
    grants: list[int] = []
    """Which of the answers allow an approval by one of its asker's own options."""
    comments: list[Comment] = []
    revises: int | None = None
    """For a plan: the last one before it that the person had read."""
    needs_human_input: bool = False
    flagged_by_edit: int = 0
    """The revision that last raised the flag, unless that was the first."""
    flag_stands_at: int | None = None
    """If the person had posted by then: the place after their post, so that only their next one outdates the flag."""
    mentions: list[Mentioned] = []
    attachments: list[Attachment] = []
    edited: Edited | None = None
    person_id: str | None = None
    """The author's person, whom its questions are addressed to."""
    for_agents: list[str] = []
    """The agents that a person's post replies to."""
    session: str | None = None
    """The digest of the agent session that sent it."""
    context_id: str | None = None
    is_input: bool = False
    """It is for the assignee's rounds. A wait that hands it over first takes the mark off."""
    edited_after_claim: bool = False
    """It is input, and the last round that got it had other words."""
    cancellation: Cancellation | None = None
    """It was input, and its work was cancelled."""
    withdrawn: bool = False
    """It was cancelled by its author before any round had it."""
    steer: bool = False
    met_round: Literal["joined", "interrupted"] | None = None
    """What it did to the round that was running when it was sent."""
    for_lease_holder: bool = False
    """It only answers leased questions. Whoever holds the lease collects it, so no wait returns it."""
    outcome: Outcome | None = None
    ends_errand: bool = False
    via: Via | None = None
    forwarded: bool = False
    """Its author passed on somebody else's words."""
    deliveries: list[PostDelivery] = []
    panels: list[str] = []
    """The chat messages that are to be redrawn when one of its questions ends."""
    endings: dict[str, Ending] = {}
    """By question key. A request without questions ends under the empty key."""

    @staticmethod
    def at(thread_id: str, seq: int) -> Key["Post"]:
        return Key(bucket(thread_id, seq), f"{seq:08d}")

    @property
    def key(self) -> Key["Post"]:
        return self.at(self.thread_id, self.seq)

    @property
    def post_id(self) -> str:
        return ids.post_id(self.thread_id, self.seq)

    @property
    def revision(self) -> int:
        return self.edited.number if self.edited else self.number

    @property
    def revision_id(self) -> str:
        return ids.revision_id(self.thread_id, self.seq, self.revision)

    @property
    def mark(self) -> Mark:
        return Mark(self.seq, self.number)


class Revision(Record):
    """What a post said until an edit replaced it. Its number is that of the activity that wrote it."""

    KIND = "revision"

    thread_id: str
    seq: int
    number: int
    created_at: datetime
    body: str = ""
    attachments: list[Attachment] = []
    mentions: list[Mentioned] = []
    needs_human_input: bool = False

    @staticmethod
    def at(thread_id: str, seq: int, number: int) -> Key["Revision"]:
        return Key(f"revisions#{thread_id}#{seq}", f"{number:010d}")

    @property
    def key(self) -> Key["Revision"]:
        return self.at(self.thread_id, self.seq, self.number)


class Edit(Activity):
    KIND = "edit"

    post_seq: int
    unmentioned: list[str] = []

    @property
    def mark(self) -> Mark:
        return Mark(self.post_seq, self.number)


class RequestEnded(Activity):
    """A question, or a request without questions, ended with no answer."""

    KIND = "request_ended"

    post_seq: int
    question_key: str
    asker_id: str
    ending: Ending
    for_lease_holder: bool = False


class ThreadEvent(Activity):
    """These have a list of their own, so a thread's history is read without its posts."""

    @staticmethod
    def list_name(thread_id: str) -> str:
        return f"events#{thread_id}"

    @property
    def listing(self) -> Listing:
        return Listing(self.list_name(self.thread_id), f"{self.number:010d}")

    @property
    def mark(self) -> Mark:
        return Mark(None, self.number)


class LifecycleChange(ThreadEvent):
    KIND = "lifecycle_change"

    change: LifecycleKind
    words: str | None = None
    """A conclusion, or the reason for reopening."""


class TagChange(ThreadEvent):
    KIND = "tag_change"

    added: list[str] = []
    removed: list[str] = []


class Delegated(Activity):
    """Its author handed work on from here. Their next wait starts here, as it would after a post of theirs."""

    KIND = "delegated"


class Abandoned(Activity):
    """Work delegated from here was cancelled, or given up."""

    KIND = "abandoned"

    outcome: Outcome
