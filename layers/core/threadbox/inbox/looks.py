"""A person's look at a thread."""

from threadbox.store.transaction import Transaction
from threadbox.threads.read_state.reader_records import Reader


def look(tx: Transaction, reader: Reader, through_seq: int) -> None:
    if through_seq > reader.looked_seq or reader.marked_unread:
        reader.looked_seq, reader.marked_unread = max(through_seq, reader.looked_seq), False
        tx.put(reader)
