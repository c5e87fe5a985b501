"""Withdrawing requests for an agent that will never read their answers."""

from collections.abc import Callable
from typing import Literal

from threadbox.access import permissions
from threadbox.model.accounts import SYSTEM, Agent, Caller, Person
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.timers import Timer
from threadbox.model.work import Work
from threadbox.store.transaction import Transaction
from threadbox.threads.questions import question_rules, requests
from threadbox.threads.work import queue_rules

CANCELLED = "Its work was cancelled."
ROUND_ENDED = "Its round has ended. The agent asks again if need be."
DEPARTED = "The agent can no longer read this thread."


def of_round(tx: Transaction, head: Head, before: Work, reason: Literal["withdrawal", "round_end"]) -> None:
    """A withdrawal takes all that was asked in the round of `before`, and its end only what was bound to it.

    As many as this transaction holds. A timer carries on with the rest.
    """
    if (round := queue_rules.unfinished_round(before)) is None or before.assignee is None:
        return
    timer = Timer(of=head.thread_id, reason=reason, due_at=tx.now, post_seq=head.posts, subject=before.assignee.id)
    timer.reached = str(round.after_seq or round.inputs.first_seq)
    if _of_round(tx, head, timer):
        tx.overwrite(timer)


def carry_on(tx: Transaction, head: Head, timer: Timer) -> bool:
    """True if more are left."""
    if not (more := _of_round(tx, head, timer)):
        tx.delete(timer)
    return more


def of_departed(tx: Transaction, head: Head) -> bool:
    """True if more are left."""

    def has_departed(post: Post) -> bool:
        keys = Person.at(post.person_id or ""), Agent.at(post.person_id or "", post.author.id)
        tx.prefetch(*keys)
        return not permissions.can_read_thread(Caller(tx.expect(keys[0]), tx.expect(keys[1])), head)

    return _withdraw(tx, head, has_departed, DEPARTED)


def _of_round(tx: Transaction, head: Head, timer: Timer) -> bool:
    def is_the_rounds(post: Post) -> bool:
        is_meant = timer.reason == "withdrawal" or any(each.round_id for each in post.questions)
        return is_meant and post.author.id == timer.subject and int(timer.reached) < post.seq <= timer.post_seq

    was_cancelled = timer.reason == "withdrawal" or head.work.cancelled
    return _withdraw(tx, head, is_the_rounds, CANCELLED if was_cancelled else ROUND_ENDED)


def _withdraw(tx: Transaction, head: Head, applies_to: Callable[[Post], bool], reason: str) -> bool:
    for post in filter(applies_to, requests.asking_posts(tx, head)):
        if not requests.has_room_to_end_one(tx):
            return True
        for key in question_rules.open_keys(post):
            requests.end_unanswered(tx, head, post, key, "withdrawn", SYSTEM, reason)
    return False
