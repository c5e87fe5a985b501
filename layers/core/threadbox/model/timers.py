"""What becomes due. These are the only items in their lists, so finding due work reads nothing else.

They only nominate: whoever acts on one reads the thread and tests it against the clock.
"""

import zlib
from datetime import datetime
from typing import Literal

from threadbox.model.record import Key, Listing, Record, earliest_first

DUE_LISTS = [f"due#{shard}" for shard in range(4)]
"""Several, because one index key takes only so many writes a second."""


class Timer(Record):
    """Has the schedule look at a thread, a file, or what is held for a person."""

    KIND = "timer"

    of: str
    reason: Literal[
        "lease",
        "deadline",
        "silence",
        "received",
        "snooze",
        "dismissal",
        "cancellation",
        "withdrawal",
        "round_end",
        "departure",
        "file",
        "release",
        "escalation",
    ]
    due_at: datetime
    post_seq: int = 0
    subject: str = ""
    """The question of a deadline or a silence, a snooze's person, or the agent of a withdrawal or a round's end."""
    reached: str = ""
    """How far a job of several steps has got."""

    @property
    def key(self) -> Key["Timer"]:
        return Key(f"timers#{self.of}", f"{self.reason}#{self.post_seq}#{self.subject}")

    @property
    def listing(self) -> Listing:
        return Listing(DUE_LISTS[zlib.crc32(self.of.encode()) % len(DUE_LISTS)], earliest_first(self.due_at))


class Offer(Record):
    """Has an agent's workers look at a thread: its input is queued, its lease runs out, or it has an errand."""

    KIND = "offer"

    thread_id: str
    scope_id: str
    agent_id: str
    due_at: datetime
    is_queued: bool = False
    """Then it is due whatever a clock says, since one can be set back."""
    errand: int | None = None

    @property
    def key(self) -> Key["Offer"]:
        return Key(f"timers#{self.thread_id}", f"errand#{self.errand}" if self.errand else "offer")

    @staticmethod
    def list_name(agent_id: str) -> str:
        return f"offers#{agent_id}"

    @property
    def listing(self) -> Listing:
        order = (
            "!" * self.is_queued + earliest_first(self.due_at) + self.thread_id + f"#{self.errand}" * bool(self.errand)
        )
        return Listing(self.list_name(self.agent_id), order)
