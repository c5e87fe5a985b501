"""Input that is sent while a round runs: having that round take it, and taking it back."""

from threadbox.api.call import Call
from threadbox.common.errors import Refusal
from threadbox.model.activity import Cancellation, Post
from threadbox.model.head import Head
from threadbox.store.transaction import Transaction
from threadbox.threads.work import queue_rules
from threadbox.threads.work.abandonment import abandon
from threadbox.threads.work.assignment import set_work


def ask_to_join(tx: Transaction, head: Head, post: Post) -> None:
    post.steer = True
    if post.is_input and post.author.kind == "human" and not queue_rules.is_from_others(head.work, post):
        set_work(tx, head, queue_rules.with_steering(head.work, post))


def take(tx: Transaction, head: Head, post: Post) -> bool:
    """Whether the running round has it now."""
    if post.seq in head.work.steering and queue_rules.is_waiting(head.work, post):
        _leave_the_queue(tx, head, post)
        post.met_round = "joined"
        set_work(tx, head, queue_rules.joined(head.work, post, tx.now))
        return True
    return False


def hand_over_otherwise(tx: Transaction, head: Head, post: Post) -> None:
    """Its words reach the agent another way, so they need no round of their own."""
    if queue_rules.is_waiting(head.work, post):
        _leave_the_queue(tx, head, post)
        set_work(tx, head, queue_rules.withdrawn(head.work, post))


def withdraw(call: Call, head: Head, post: Post) -> None:
    if post.withdrawn:
        return
    if not queue_rules.is_waiting(head.work, post):
        raise Refusal("version_conflict", "That message no longer waits, so it cannot be withdrawn.", "post_id")
    _leave_the_queue(call.tx, head, post)
    post.withdrawn, post.cancellation = True, Cancellation(by=call.caller.participant, after=head.activities)
    if head.last_post and head.last_post.seq == post.seq:
        head.last_post.for_agents = []
    set_work(call.tx, head, queue_rules.withdrawn(head.work, post))
    if not (queue_rules.is_active(head.work) or head.work.rounds):
        abandon(call.tx, head, call.caller.participant)


def _leave_the_queue(tx: Transaction, head: Head, post: Post) -> None:
    post.is_input = False
    head.delivery_changes += 1
    tx.put(post)
