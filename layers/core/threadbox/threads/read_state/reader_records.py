"""What one participant has read of a thread, and what they have not sent yet."""

from datetime import datetime

from threadbox.model.activity import START, Position
from threadbox.model.comments import Comment
from threadbox.model.questions import Answer
from threadbox.model.record import THREAD_PREFIX, Key, Listing, Record, Value, latest_first


class Reader(Record):
    """Apart from the head, so that reading never races with posting and never spoils an Undo."""

    KIND = "reader"

    thread_id: str
    participant_id: str
    looked_seq: int = 0
    marked_unread: bool = False
    snoozed_until: datetime | None = None
    snoozed_after: int = 0
    """The last activity at the snooze. A later request ends it."""
    deleted_seq: int = 0
    """The last post when the person deleted the row of a thread that somebody else had closed."""
    seen_through: Position = START
    """The watermark of the seen set."""
    handed: int = 0
    """The latest activity that was handed to an agent."""
    handed_at: datetime | None = None

    @staticmethod
    def at(thread_id: str, participant_id: str) -> Key["Reader"]:
        return Key(THREAD_PREFIX + thread_id, f"reader#{participant_id}")

    @property
    def key(self) -> Key["Reader"]:
        return self.at(self.thread_id, self.participant_id)


class Unsent(Value):
    body: str = ""
    answers: list[Answer] = []
    comments: list[Comment] = []


class Draft(Record):
    """Emptied and never deleted, so that its `rev` only grows."""

    KIND = "draft"

    thread_id: str
    person_id: str
    scope_id: str
    saved_at: datetime
    body: str = ""
    answers: list[Answer] = []
    comments: list[Comment] = []
    set_aside: Unsent | None = None
    """What a post cleared from the draft without saying it. The app takes it up again."""

    @staticmethod
    def at(thread_id: str, person_id: str) -> Key["Draft"]:
        return Key(THREAD_PREFIX + thread_id, f"draft#{person_id}")

    @property
    def key(self) -> Key["Draft"]:
        return self.at(self.thread_id, self.person_id)

    @property
    def empty(self) -> bool:
        return not (self.body or self.answers or self.comments)

    @property
    def has_words(self) -> bool:
        return bool(self.body.strip() or self.comments or any(each.text for each in self.answers))

    @staticmethod
    def list_name(person_id: str) -> str:
        return f"drafts#{person_id}"

    @property
    def listing(self) -> Listing | None:
        if self.empty:
            return None
        return Listing(self.list_name(self.person_id), latest_first(self.saved_at) + self.thread_id)
