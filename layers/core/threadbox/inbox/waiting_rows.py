"""Going through all that waits for a person, a few rows in each run of a timer."""

import heapq
from collections.abc import Callable, Iterator
from itertools import islice

from threadbox.inbox import section_rules
from threadbox.inbox.counts import tally_rules
from threadbox.inbox.counts.count_records import Counts
from threadbox.inbox.row_records import SNOOZED, InboxEntry, inbox_of
from threadbox.model.timers import Timer
from threadbox.store import ranges
from threadbox.store.transaction import Transaction

ROWS_PER_STEP = 20


def waiting_entries(person_id: str, after: str | None = None) -> Iterator[InboxEntry]:
    """Also the snoozed ones, and those in scopes that the person has left."""
    of = inbox_of(person_id)
    lanes = tally_rules.by_lane(ranges.partition(Counts, Counts.partition(of)))
    names = [SNOOZED, *(lane.name for lane in lanes if lane.section in section_rules.WAITING)]
    lists = (
        ranges.listed(InboxEntry, InboxEntry.list_name(of, name), after=after, page_size=ROWS_PER_STEP)
        for name in names
    )
    return heapq.merge(*lists, key=lambda entry: entry.order)


def visit_waiting_rows(tx: Transaction, nominated: Timer, visit: Callable[[InboxEntry], None]) -> bool:
    """True if more are left."""
    if (timer := tx.get(nominated.key)) is None or timer.due_at > tx.now:
        return False
    entries = list(islice(waiting_entries(timer.of, timer.reached or None), ROWS_PER_STEP))
    for entry in entries:
        visit(entry)
    if more := len(entries) == ROWS_PER_STEP:
        timer.reached = entries[-1].order
        tx.put(timer)
    else:
        tx.delete(timer)
    return more
