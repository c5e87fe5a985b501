"""Setting and clearing timers. The head's revision guards them, so they need no condition of their own."""

from datetime import datetime, timedelta

from threadbox.model.activity import Post
from threadbox.model.questions import Question
from threadbox.model.record import Record
from threadbox.model.timers import Timer
from threadbox.store.transaction import Transaction
from threadbox.threads.read_state.reader_records import Reader


def swap(tx: Transaction, old: Record | None, new: Record | None) -> None:
    if new and new != old:
        tx.overwrite(new)
    elif old and not new:
        tx.delete(old)


def deadline(post: Post, question: Question) -> Timer | None:
    if question.expires_at is None:
        return None
    return Timer(
        of=post.thread_id, reason="deadline", due_at=question.expires_at, post_seq=post.seq, subject=question.key
    )


def silence(post: Post, question: Question, heard_at: datetime) -> Timer | None:
    """This timer is the lease itself, so that renewing one rewrites neither the post nor the head."""
    if question.lease_seconds is None:
        return None
    due_at = heard_at + timedelta(seconds=question.lease_seconds)
    return Timer(of=post.thread_id, reason="silence", due_at=due_at, post_seq=post.seq, subject=question.key)


def received(post: Post, due_at: datetime) -> Timer | None:
    """Has the chats that show this post say whether the agent has its answers."""
    return Timer(of=post.thread_id, reason="received", due_at=due_at, post_seq=post.seq) if post.panels else None


def snooze(reader: Reader) -> Timer | None:
    if reader.snoozed_until is None:
        return None
    return Timer(of=reader.thread_id, reason="snooze", due_at=reader.snoozed_until, subject=reader.participant_id)
