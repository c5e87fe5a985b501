"""Hiding a row for a while."""

from datetime import datetime

from threadbox.inbox import section_rules
from threadbox.inbox.row_inputs import load_row_inputs
from threadbox.model.head import Head
from threadbox.store.transaction import Transaction
from threadbox.threads import timers
from threadbox.threads.read_state.reader_records import Reader
from threadbox.threads.signals import hold_rules


def snooze(tx: Transaction, head: Head, reader: Reader, until: datetime | None) -> None:
    before = timers.snooze(reader)
    reader.snoozed_until, reader.snoozed_after = until, head.activities if until else 0
    tx.put(reader)
    timers.swap(tx, before, timers.snooze(reader))


def wake(tx: Transaction, head: Head, reader: Reader) -> None:
    """A snooze is a reminder, so a row with nothing else to call attention to it comes back as unread."""
    inputs = load_row_inputs(tx, head, reader.participant_id)
    if inputs.snoozed and section_rules.has_row(inputs) and section_rules.place(inputs) not in section_rules.UNREAD:
        reader.marked_unread = True
    tx.rely_on(head)
    snooze(tx, head, reader, None)


def undo_snooze(tx: Transaction, head: Head, reader: Reader, earlier_until: datetime | None) -> None:
    """The earlier snooze comes back, unless its time or a new request would have ended it meanwhile."""
    if earlier_until is None or (earlier_until > tx.now and hold_rules.snoozed_until(head, reader, tx.now)):
        snooze(tx, head, reader, earlier_until)
    else:
        wake(tx, head, reader)
