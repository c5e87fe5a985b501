"""Settling a thread with a conclusion, and reopening it."""

from datetime import datetime
from typing import Literal

from threadbox.api.call import Call
from threadbox.model.accounts import Participant
from threadbox.model.activity import Activity, LifecycleChange
from threadbox.model.head import Head
from threadbox.model.timers import Timer
from threadbox.store.transaction import Transaction
from threadbox.threads import log
from threadbox.threads.questions import question_rules, requests
from threadbox.threads.work.assignment import dismiss_failure


def settle(call: Call, head: Head, conclusion: str) -> None:
    head.settled = _change(call, head, "settled", conclusion).position
    dismiss_failure(call.tx, head)
    dismiss_requests(call.tx, head, dismissal(head, head.posts, call.now), call.caller.participant)


def reopen(call: Call, head: Head, reason: str | None) -> None:
    _change(call, head, "reopened", reason)
    head.settled = None


def dismissal(head: Head, through_seq: int, now: datetime) -> Timer:
    return Timer(of=head.thread_id, reason="dismissal", due_at=now, post_seq=through_seq)


def dismiss_requests(tx: Transaction, head: Head, timer: Timer, by: Participant) -> bool:
    """As many as this transaction holds. If more are left it returns True, and the timer carries on."""
    for post in (each for each in requests.asking_posts(tx, head) if each.seq <= timer.post_seq):
        if not requests.has_room_to_end_one(tx):
            tx.overwrite(timer)
            return True
        for key in question_rules.open_keys(post):
            requests.end_unanswered(tx, head, post, key, "dismissed", by)
    tx.rely_on(head)
    tx.delete(timer)
    return False


def conclusion_of(tx: Transaction, head: Head) -> LifecycleChange | None:
    settled = tx.expect(Activity.after_post(head.thread_id, head.settled)) if head.settled else None
    return settled if isinstance(settled, LifecycleChange) else None


def _change(call: Call, head: Head, change: Literal["settled", "reopened"], words: str | None) -> LifecycleChange:
    head.version += 1
    head.lifecycle_version += 1
    return log.append(call.tx, head, LifecycleChange, call.caller.participant, change=change, words=words)
