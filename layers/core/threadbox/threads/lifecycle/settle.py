"""Settling a thread with a conclusion, and reopening it."""

from datetime import datetime
from typing import Literal

from threadbox.api.call import Call
from threadbox.common import limits
from threadbox.model.accounts import Participant
from threadbox.model.activity import Activity, LifecycleChange, Post
from threadbox.model.head import Head
from threadbox.model.timers import Timer
from threadbox.store.transaction import Transaction
from threadbox.threads import log
from threadbox.threads.questions import question_rules, requests

ROOM_FOR_ONE_REQUEST = 3 * limits.QUESTIONS + 5
REQUESTS_PER_STEP = 10
"""Each rewrites its post, and a transaction holds 4 MB."""


def settle(call: Call, head: Head, conclusion: str) -> None:
    head.settled = _change(call, head, "settled", conclusion).position
    dismiss_requests(call.tx, head, dismissal(head, head.posts, call.now), call.caller.participant)


def reopen(call: Call, head: Head, reason: str | None) -> None:
    _change(call, head, "reopened", reason)
    head.settled = None


def dismissal(head: Head, through_seq: int, now: datetime) -> Timer:
    return Timer(of=head.thread_id, reason="dismissal", due_at=now, post_seq=through_seq)


def dismiss_requests(tx: Transaction, head: Head, timer: Timer, by: Participant) -> bool:
    """As many as this transaction holds. If more are left it returns True, and the timer carries on."""
    waiting = (each for person_id in head.people for each in requests.waiting_for(head, person_id))
    for done, request in enumerate(each for each in waiting if each.seq <= timer.post_seq):
        if done == REQUESTS_PER_STEP or tx.room < ROOM_FOR_ONE_REQUEST:
            tx.overwrite(timer)
            return True
        post = tx.expect(Post.at(head.thread_id, request.seq))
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
