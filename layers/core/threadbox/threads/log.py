"""Appending to a thread's log and reading it."""

from collections.abc import Iterator
from typing import Any, TypeVar

from threadbox.model.accounts import Participant
from threadbox.model.activity import POSTS_PER_BUCKET, START, Activity, Position, Post, bucket
from threadbox.model.head import Head
from threadbox.model.record import Key
from threadbox.store import ranges
from threadbox.store.transaction import Conflict, Transaction
from threadbox.threads.waits import reply_rules

A = TypeVar("A", bound=Activity)

PAGE_SIZE = 25


def append(tx: Transaction, head: Head, kind: type[A], author: Participant, **fields: Any) -> A:
    head.activities += 1
    activity = kind(
        thread_id=head.thread_id,
        seq=head.posts + (kind is Post),
        number=head.activities,
        author=author,
        # Clocks differ between functions, and a later post must never look older.
        created_at=max(tx.now, head.last_post_at),
        **fields,
    )
    if reply_rules.is_event(activity):
        head.last_event = activity.number
    tx.put(activity)
    tx.put(head)
    return activity


def activities_after(head: Head, position: Position) -> Iterator[Activity]:
    """Oldest first, up to the head's last. Stepping over a gap would lose what is still committing there."""
    if position.number >= head.activities:
        return
    expected = position.number + 1
    first = Activity.after_post(head.thread_id, Position(position.seq, expected))
    for activity in _read(head, first, Activity.after_post(head.thread_id, head.end)):
        if activity.number != expected:
            raise Conflict
        yield activity
        expected += 1
    if expected <= head.activities:
        raise Conflict


def has_position(tx: Transaction, head: Head, position: Position) -> bool:
    """Reading on from a made-up position would look like a gap for ever."""
    if position in (START, head.end):
        return True
    keys = [Post.at(head.thread_id, position.seq), Activity.after_post(head.thread_id, position)]
    tx.prefetch(*keys)
    return any(activity and activity.position == position for activity in map(tx.get, keys))


def newest_first(head: Head, after: Position = START) -> Iterator[Activity]:
    if after.number < head.activities:
        first = Activity.after_post(head.thread_id, Position(after.seq, after.number + 1))
        yield from _read(head, first, Activity.after_post(head.thread_id, head.end), reverse=True)


def posts(head: Head, seqs: range) -> Iterator[Post]:
    """The posts of a range that counts up or down by one."""
    if not seqs:
        return
    first, last = Post.at(head.thread_id, min(seqs[0], seqs[-1])), Post.at(head.thread_id, max(seqs[0], seqs[-1]))
    found = (activity for activity in _read(head, first, last, reverse=seqs.step < 0) if isinstance(activity, Post))
    for seq in seqs:
        post = next(found, None)
        if post is None or post.seq != seq:
            raise Conflict
        yield post


def _read(head: Head, first: Key[Activity], last: Key[Activity], *, reverse: bool = False) -> Iterator[Activity]:
    low, high = (int(key.sk.partition("#")[0]) for key in (first, last))
    starts = range(low - low % POSTS_PER_BUCKET, high + 1, POSTS_PER_BUCKET)
    for start in reversed(starts) if reverse else starts:
        pk = bucket(head.thread_id, start)
        yield from ranges.between(Key(pk, first.sk), Key(pk, last.sk), reverse=reverse, page_size=PAGE_SIZE)
