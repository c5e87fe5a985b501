"""Marking input as cancelled, so that nobody who reads the thread later takes it for an open request."""

from itertools import islice

from threadbox.model.accounts import Participant
from threadbox.model.activity import Cancellation, Post
from threadbox.model.head import Head
from threadbox.model.timers import Timer
from threadbox.store.transaction import Transaction
from threadbox.threads import log

POSTS_PER_STEP = 10
"""Each is rewritten, and a transaction holds 4 MB."""


def record(tx: Transaction, head: Head, by: Participant) -> None:
    """Call it while the head still has its round and its queue."""
    cancellation = Cancellation(by=by, after=head.activities)
    _mark_handovers(tx, head, [each.seq for each in head.work.handovers], cancellation)
    if inputs := head.work.round.inputs if head.work.round else head.work.queued:
        _mark(tx, head, _timer(tx, head), inputs.first_seq, cancellation)


def take_back(tx: Transaction, head: Head) -> None:
    """For a retry. Call it while the head still has the input that was cancelled."""
    assert head.work.failed
    _mark_handovers(tx, head, head.work.failed_handovers, None)
    _mark(tx, head, _timer(tx, head), head.work.failed.first_seq, None)


def carry_on(tx: Transaction, head: Head, nominated: Timer) -> bool:
    """From the last post that was marked, which says who cancelled. True if more are left."""
    if (timer := tx.get(nominated.key)) is None:
        return False
    last = tx.expect(Post.at(head.thread_id, int(timer.reached)))
    if not (more := _mark(tx, head, timer, last.seq + 1, last.cancellation)):
        tx.delete(timer)
    return more


def _mark_handovers(tx: Transaction, head: Head, seqs: list[int], cancellation: Cancellation | None) -> None:
    for seq in seqs:
        post = tx.expect(Post.at(head.thread_id, seq))
        post.cancellation = cancellation
        tx.put(post)


def _timer(tx: Transaction, head: Head) -> Timer:
    return tx.get_or(Timer(of=head.thread_id, reason="cancellation", due_at=tx.now, post_seq=head.posts))


def _mark(tx: Transaction, head: Head, timer: Timer, first_seq: int, cancellation: Cancellation | None) -> bool:
    inputs = (post for post in log.posts(head, range(first_seq, timer.post_seq + 1)) if post.is_input)
    posts = list(islice(inputs, POSTS_PER_STEP))
    for post in posts:
        post.cancellation = cancellation
        tx.put(post)
    if more := next(inputs, None) is not None:
        timer.reached = str(posts[-1].seq)
        tx.put(timer)
    return more
