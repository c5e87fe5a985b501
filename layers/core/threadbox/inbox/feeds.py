"""Adding to a feed and reading it."""

from datetime import timedelta

from threadbox.inbox.feed_records import PAGE_SIZE, Change, Feed, FeedPage
from threadbox.store.transaction import Transaction

INDEX_LAG = timedelta(seconds=5)
"""How long after a change an index is distrusted. DynamoDB usually needs a fraction of a second."""


def publish(tx: Transaction, of: str, change: Change) -> None:
    feed = tx.get_or(Feed(of=of, changed_at=tx.now))
    feed.count += 1
    feed.changed_at = tx.now
    feed.latest = [*feed.latest, change][-PAGE_SIZE:]
    tx.put(feed)
    if feed.count % PAGE_SIZE == 0:
        tx.put(FeedPage(of=of, page=feed.count // PAGE_SIZE - 1, written_at=tx.now, changes=feed.latest))


def changes_after(tx: Transaction, feed: Feed, position: int, limit: int) -> list[Change] | None:
    """Up to `limit` changes, or None if the feed no longer reaches back that far."""
    if position > feed.count:
        return None
    wanted = range(position, min(feed.count, position + limit))
    in_feed = feed.count - len(feed.latest)
    keys = {number: FeedPage.at(feed.of, number // PAGE_SIZE) for number in wanted if number < in_feed}
    tx.prefetch(*keys.values())
    changes = []
    for number in wanted:
        if number >= in_feed:
            changes.append(feed.latest[number - in_feed])
        elif page := tx.get(keys[number]):
            changes.append(page.changes[number % PAGE_SIZE])
        else:
            return None
    return changes


def just_changed(tx: Transaction, of: str) -> list[Change]:
    """The threads that an index may not show correctly yet."""
    feed = tx.get(Feed.at(of))
    return feed.latest if feed and tx.now - feed.changed_at < INDEX_LAG else []
