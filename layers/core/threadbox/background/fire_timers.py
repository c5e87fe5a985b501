"""Acting on timers."""

import heapq
import itertools
from collections.abc import Iterator
from datetime import datetime

from threadbox.background.escalate_waiting import escalate_waiting
from threadbox.background.withdraw_after_departure import withdraw_after_departure
from threadbox.channels.outbound import panels
from threadbox.deliveries import pauses
from threadbox.files import storage
from threadbox.inbox.snoozes import wake
from threadbox.model.accounts import SYSTEM
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.timers import DUE_LISTS, Timer
from threadbox.store import ranges
from threadbox.store.transaction import Transaction
from threadbox.threads.lifecycle import settle
from threadbox.threads.load import reader_of
from threadbox.threads.questions import question_leases, question_rules, requests, withdrawals
from threadbox.threads.work import cancellations, rounds


def due_timers(now: datetime) -> Iterator[Timer]:
    lists = (ranges.listed(Timer, name, page_size=25) for name in DUE_LISTS)
    return itertools.takewhile(lambda timer: timer.due_at <= now, heapq.merge(*lists, key=lambda timer: timer.due_at))


def fire(nominated: Timer, tx: Transaction) -> bool:
    """Each step tests the clock itself, and clears its timer with the change that it makes. True if more is left."""
    if nominated.reason == "file":
        storage.tidy(tx, nominated)
        return False
    if nominated.reason == "release":
        return pauses.release(tx, nominated)
    if nominated.reason == "escalation":
        return escalate_waiting(tx, nominated)
    if nominated.reason == "departure":
        return withdraw_after_departure(tx, nominated)
    if nominated.reason == "received":
        panels.say_whether_received(tx, nominated)
        return False
    head = tx.expect(Head.at(nominated.of))
    if nominated.reason in ("withdrawal", "round_end"):
        return withdrawals.carry_on(tx, head, nominated)
    if nominated.reason == "dismissal":
        return settle.dismiss_requests(tx, head, settle.dismissal(head, nominated.post_seq, tx.now), head.owner)
    if nominated.reason == "cancellation":
        return cancellations.carry_on(tx, head, nominated)
    if nominated.reason == "lease":
        rounds.lapse_if_due(tx, head)
        rounds.stall_if_due(tx, head)
        rounds.continue_if_due(tx, head)
    elif nominated.reason == "silence":
        question_leases.end_if_silent(tx, head, nominated)
    elif nominated.reason == "deadline":
        post = tx.expect(Post.at(head.thread_id, nominated.post_seq))
        if any(each.key == nominated.subject for each in question_rules.overdue(post, tx.now)):
            requests.end_unanswered(tx, head, post, nominated.subject, "expired", SYSTEM)
    else:
        reader = reader_of(tx, head.thread_id, nominated.subject)
        if reader.snoozed_until and reader.snoozed_until <= tx.now:
            wake(tx, head, reader)
    return False
