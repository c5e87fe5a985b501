"""Hiding a row for a while."""

from datetime import datetime

from threadbox.model.head import Head
from threadbox.store.transaction import Transaction
from threadbox.threads import timers
from threadbox.threads.read_state.reader_records import Reader


def snooze(tx: Transaction, head: Head, reader: Reader, until: datetime | None) -> None:
    before = timers.snooze(reader)
    reader.snoozed_until, reader.snoozed_after = until, head.activities if until else 0
    tx.put(reader)
    timers.swap(tx, before, timers.snooze(reader))
