"""Making rows and counts again from the threads."""

from threadbox.background.project_thread import project_thread
from threadbox.inbox.counts.count_records import CatalogEntry, Counts
from threadbox.inbox.row_records import InboxEntry
from threadbox.model.head import Head
from threadbox.model.record import Record
from threadbox.store import ranges
from threadbox.store.transaction import Transaction
from threadbox.threads.mentions.mention_records import FannedOut, Mention

DERIVED: tuple[type[Record], ...] = (InboxEntry, CatalogEntry, Counts, Mention, FannedOut)


def rebuild() -> int:
    """Returns the number of threads. The projector must be paused meanwhile, or counts would be off."""
    for kind in DERIVED:
        for record in list(ranges.everything(kind)):
            tx = Transaction()
            tx.delete(record)
            tx.commit()
    thread_ids = [head.thread_id for head in ranges.everything(Head)]
    for thread_id in thread_ids:
        project_thread(thread_id)
    return len(thread_ids)
