"""Changing a thread's work, with all that must change in the same transaction."""

from collections.abc import Iterator
from itertools import islice

from threadbox.access import permissions
from threadbox.accounts.groups import find_reader
from threadbox.api.call import Call
from threadbox.common.errors import invalid, not_found
from threadbox.model.accounts import Agent
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.work import Assignee, Work
from threadbox.store.transaction import Transaction
from threadbox.threads import log, timers
from threadbox.threads.work import queue_rules


def set_work(tx: Transaction, head: Head, work: Work) -> None:
    offer, lease, was_active = timers.offer(head), timers.lease(head), queue_rules.is_active(head.work)
    head.work = work
    tx.put(head)
    timers.swap(tx, offer, timers.offer(head))
    timers.swap(tx, lease, timers.lease(head))
    if head.parent and head.parent.delegator and queue_rules.is_active(work) != was_active:
        # Under the root's revision, so a close sees the child or the child sees the close. Its version stays.
        root = tx.expect(Head.at(head.parent.root_id))
        root.active_children += -1 if was_active else 1
        tx.put(root)


def assign(call: Call, head: Head, agent_id: str) -> None:
    found = find_reader(call, head.scope_id, agent_id)
    if found is None or found.agent is None:
        raise not_found("agent that can read this thread", "assignee")
    permissions.require_may_direct(call.caller, found, head.scope_id)
    assignee = Assignee(**dict(found.participant), person_id=found.person.person_id)
    if head.parent and head.parent.delegator and head.parent.delegator.person_id == call.caller.person.person_id:
        head.parent.delegator.chose = agent_id
    set_work(call.tx, head, queue_rules.assigned(head.work, assignee))


def unassign(call: Call, head: Head) -> None:
    if queue_rules.is_active(head.work):
        raise invalid(
            "clear", "the thread has queued or running work. Call cancel_work first, or name another assignee."
        )
    head.work = Work(rounds=head.work.rounds)


def takes_input_from(tx: Transaction, head: Head, person_id: str) -> bool:
    if (assignee := head.work.assignee) is None:
        return False
    agent = tx.expect(Agent.at(assignee.person_id, assignee.id))
    # Input for an agent that is gone would only keep the thread from being closed.
    is_there = not agent.revoked and (agent.group_ids is None or head.scope_id in agent.group_ids)
    return is_there and permissions.may_direct(person_id, agent, head.scope_id)


def queued_posts(head: Head) -> Iterator[Post]:
    if queued := head.work.queued:
        posts = log.posts(head, range(queued.first_seq, head.posts + 1))
        yield from islice((post for post in posts if post.is_input), queued.count)


def take_from_queue(call: Call, head: Head, post: Post) -> None:
    """Input that a wait has handed to the assignee needs no round. A delegated task does: only a round reports back."""
    if post.seq == 1 and head.parent and head.parent.delegator:
        return
    if head.work.assignee and head.work.assignee.id == call.caller.id and queue_rules.is_queued(head.work, post):
        post.is_input = False
        call.tx.put(post)
        set_work(call.tx, head, queue_rules.without_one_input(head.work))
