"""Bringing an index up to date with its scope."""

import time
from functools import partial
from itertools import chain

from threadbox.inbox import feeds
from threadbox.inbox.counts.count_records import CatalogEntry, Counts, Entry, catalog_of
from threadbox.inbox.feed_records import Feed
from threadbox.model.activity import Edit, Position, Post
from threadbox.model.head import Head
from threadbox.search.index import Index
from threadbox.store import ranges
from threadbox.store.transaction import Transaction, transact
from threadbox.threads import log
from threadbox.threads.lifecycle.settle import conclusion_of

HEADS_PER_READ = 100


def catch_up(index: Index, scope_id: str, deadline: float) -> bool:
    """Returns whether it finished before the deadline. What it did is kept either way, so the next call goes on."""
    count, thread_ids = transact(partial(_changed, index, scope_id))
    for start in range(0, len(thread_ids), HEADS_PER_READ):
        for head in transact(partial(_heads, thread_ids[start : start + HEADS_PER_READ])):
            if time.monotonic() > deadline:
                return False
            indexed = index.indexed(head.thread_id)
            if head.rev > indexed.rev:
                posts = transact(partial(_new_and_edited, head, indexed.position))
                index.put(head, posts, transact(partial(conclusion_of, head=head)))
    index.feed_position = count
    return True


def _changed(index: Index, scope_id: str, tx: Transaction) -> tuple[int, list[str]]:
    of, position = catalog_of(scope_id), index.feed_position
    feed = tx.get_or(Feed(of=of, changed_at=tx.now))
    changes = None if position is None else feeds.changes_after(tx, feed, position, feed.count)
    if changes is not None:
        return feed.count, list(dict.fromkeys(change.thread_id for change in changes))
    # The feed does not reach back far enough, but the catalog's entries name every thread and its revision.
    partitions = (
        Entry.partition(of, scope_id, each.project.id) for each in ranges.partition(Counts, Counts.partition(of))
    )
    entries = chain.from_iterable(ranges.partition(CatalogEntry, partition) for partition in partitions)
    return feed.count, [each.thread_id for each in entries if int(each.made_from) > index.indexed(each.thread_id).rev]


def _heads(thread_ids: list[str], tx: Transaction) -> list[Head]:
    tx.prefetch(*map(Head.at, thread_ids))
    return [tx.expect(Head.at(thread_id)) for thread_id in thread_ids]


def _new_and_edited(head: Head, after: Position, tx: Transaction) -> list[Post]:
    activities = list(log.activities_after(head, after))
    edited = {
        Post.at(head.thread_id, each.post_seq)
        for each in activities
        if isinstance(each, Edit) and each.post_seq <= after.seq
    }
    tx.prefetch(*edited)
    return [*(each for each in activities if isinstance(each, Post)), *map(tx.expect, edited)]
