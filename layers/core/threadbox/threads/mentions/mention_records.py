"""Mentions, fanned out from the posts that hold them. The projector writes these, and they can be rebuilt."""

from datetime import datetime

from threadbox.common import ids
from threadbox.model.activity import START, Position
from threadbox.model.record import Key, Listing, Record, latest_first


class Mention(Record):
    KIND = "mention"

    participant_id: str
    thread_id: str
    scope_id: str
    seq: int
    since: int
    """The revision that added it."""
    at: datetime

    @staticmethod
    def partition(thread_id: str, participant_id: str) -> str:
        return f"mentions#{thread_id}#{participant_id}"

    @property
    def key(self) -> Key["Mention"]:
        return Key(self.partition(self.thread_id, self.participant_id), f"{self.seq:08d}")

    @staticmethod
    def list_name(participant_id: str) -> str:
        return f"mentions#{participant_id}"

    @property
    def listing(self) -> Listing:
        return Listing(
            self.list_name(self.participant_id), latest_first(self.at) + ids.post_id(self.thread_id, self.seq)
        )


class FannedOut(Record):
    """How far a thread's log has been read for mentions."""

    KIND = "fanned_out"

    thread_id: str
    position: Position = START

    @property
    def key(self) -> Key["FannedOut"]:
        return Key(f"mentions#{self.thread_id}", "position")
