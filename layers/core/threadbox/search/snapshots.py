"""Snapshots of indexes, so that a cold function need not read every thread. Each holds its own feed position."""

from threadbox.inbox.counts.count_records import catalog_of
from threadbox.inbox.feed_records import Feed
from threadbox.search.index import FORMAT, Index
from threadbox.search.update_index import catch_up
from threadbox.store import bucket
from threadbox.store.transaction import transact

CHANGES_PER_SNAPSHOT = 50
"""Fewer than this are caught up in a moment."""


def load_snapshot(scope_id: str) -> Index:
    return Index(bucket.stream(_name(scope_id)))


def renew_snapshot(scope_id: str, deadline: float) -> bool:
    """Returns whether there was enough to be worth it."""
    feed = transact(lambda tx: tx.get(Feed.at(catalog_of(scope_id))))
    # Kept beside the snapshot, which is too large to fetch only to learn that it is current.
    position = int(bucket.read(f"{_name(scope_id)}.position") or 0)
    if feed is None or feed.count - position < CHANGES_PER_SNAPSHOT:
        return False
    index = load_snapshot(scope_id)
    catch_up(index, scope_id, deadline)
    bucket.write(_name(scope_id), index.snapshot())
    bucket.write(f"{_name(scope_id)}.position", str(index.feed_position or 0).encode())
    return True


def _name(scope_id: str) -> str:
    return f"search/{FORMAT}/{scope_id}"
