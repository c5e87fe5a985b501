"""A departure: an agent is revoked or loses a group, or its person leaves a group or is removed."""

from datetime import timedelta

from threadbox.model.timers import Timer
from threadbox.store.transaction import Transaction

PASSES = (timedelta(), timedelta(minutes=5))
"""The second is for requests that had no row yet at the first."""
LATE_ROW = timedelta(minutes=3)
"""A row that comes later than this may miss both, so it starts passes of its own."""


def note_departure(tx: Transaction, person_id: str) -> None:
    """Has the schedule end the requests that nobody is left to hear the answer to."""
    timers = [
        Timer(of=person_id, reason="departure", due_at=tx.now + delay, post_seq=number)
        for number, delay in enumerate(PASSES)
    ]
    tx.prefetch(*(timer.key for timer in timers))
    for timer in timers:
        timer.rev = tx.get_or(timer).rev
        tx.put(timer)
