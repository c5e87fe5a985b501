"""Changing a thread's work, with all that must change in the same transaction."""

import heapq
from collections.abc import Iterator
from itertools import islice

from threadbox.access import permissions
from threadbox.accounts.groups import find_reader
from threadbox.api.call import Call
from threadbox.common.errors import invalid, not_found
from threadbox.model.accounts import Agent, Caller, Person
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.work import Assignee, Work
from threadbox.store.transaction import Transaction
from threadbox.threads import log, taking_part, timers
from threadbox.threads.options import option_rules
from threadbox.threads.options.menus import menu_of
from threadbox.threads.options.option_records import RememberedOptions
from threadbox.threads.questions import withdrawals
from threadbox.threads.work import queue_rules


def set_work(tx: Transaction, head: Head, work: Work) -> None:
    offer, lease, was_active = queue_rules.offer(head), queue_rules.lease(head), queue_rules.is_active(head.work)
    before, head.work = head.work, work
    tx.put(head)
    timers.swap(tx, offer, queue_rules.offer(head))
    timers.swap(tx, lease, queue_rules.lease(head))
    if head.parent and head.parent.delegator and queue_rules.is_active(work) != was_active:
        # Under the root's revision, so a close sees the child or the child sees the close. Its version stays.
        root = tx.expect(Head.at(head.parent.root_id))
        root.active_children += -1 if was_active else 1
        tx.put(root)
    if not queue_rules.unfinished_round(work) or work.rounds != before.rounds:
        withdrawals.of_round(tx, head, before, "round_end")


def dismiss_failure(tx: Transaction, head: Head) -> None:
    if (work := queue_rules.dismissed(head.work)) != head.work:
        set_work(tx, head, work)


def assignable(call: Call, head: Head, agent_id: str) -> Agent:
    found = find_reader(call, head.scope_id, agent_id)
    if found is None or found.agent is None:
        raise not_found(
            "agent that can read this thread",
            "assignee",
            words="That agent cannot read this thread, or is no longer there.",
        )
    permissions.require_may_direct(call.caller, found, head.scope_id)
    return found.agent


def assign(call: Call, head: Head, agent_id: str) -> None:
    agent = assignable(call, head, agent_id)
    permissions.require_may_start_work(call.caller, "assignee", agent)
    is_invited = permissions.may_bring_in(call.caller, head) or permissions.taking_part(head).get(agent_id) == 0
    assignee = Assignee(**dict(agent.participant), person_id=agent.person_id, uninvited=not is_invited)
    if head.parent and head.parent.delegator and head.parent.delegator.person_id == call.caller.person.person_id:
        head.parent.delegator.chose = agent_id
    work = queue_rules.assigned(head.work, assignee)
    is_new = head.work.assignee is None or head.work.assignee.id != agent_id
    if is_new and (remembered := call.tx.get(RememberedOptions.at(agent_id, head.project.id))):
        by_its_person = permissions.may_choose_options(call.caller, agent.person_id)
        menu = None if by_its_person else menu_of(call.tx, agent_id, head.project.id)
        options = option_rules.to_start_with(remembered.options, menu, by_its_person=by_its_person)
        work = queue_rules.with_options(work, options)
    if head.work.assignee and is_new:
        taking_part.keep_assignee(head)
        work = queue_rules.directed_by(work, call.caller.person.person_id, head.posts)
    set_work(call.tx, head, work)


def unassign(call: Call, head: Head) -> None:
    if queue_rules.is_active(head.work):
        raise invalid(
            "clear",
            "the thread has queued or running work. Cancel it first, or choose another assignee.",
            advice="See cancel_work.",
        )
    taking_part.keep_assignee(head)
    set_work(call.tx, head, Work(rounds=head.work.rounds, mode_version=head.work.mode_version))


def takes_input_from(tx: Transaction, head: Head, person: Person) -> bool:
    if (assignee := head.work.assignee) is None:
        return False
    key, is_own = Agent.at(assignee.person_id, assignee.id), assignee.person_id == person.person_id
    tx.prefetch(key, *([] if is_own else [Person.at(assignee.person_id)]))
    agent, its_person = tx.expect(key), person if is_own else tx.expect(Person.at(assignee.person_id))
    # Input for an agent that is gone would only keep the thread from being closed.
    is_there = permissions.can_write(Caller(its_person, agent), head.scope_id)
    return is_there and permissions.may_direct(person.person_id, agent, head.scope_id)


def claimable_posts(tx: Transaction, head: Head) -> Iterator[Post]:
    overdue = (tx.expect(Post.at(head.thread_id, seq)) for seq in queue_rules.overdue_handovers(head.work, tx.now))
    return heapq.merge(overdue, _queued_posts(head), key=lambda post: post.seq)


def _queued_posts(head: Head) -> Iterator[Post]:
    if queued := head.work.queued:
        posts = log.posts(head, range(queued.first_seq, head.posts + 1))
        yield from islice((post for post in posts if post.is_input), queued.count)


def take_from_queue(call: Call, head: Head, post: Post, session: str | None) -> None:
    """Input that a wait has handed to the assignee needs no round. A delegated task does: only a round reports back."""
    delegator = head.parent.delegator if head.parent else None
    # One that waited for an Allow is not the first post.
    if delegator and (post.seq == 1 or (post.author.id == delegator.id and not head.work.rounds)):
        return
    if not call.has_waited:
        confirm(call, head, queue_rules.received(head.work, post.seq))
    work = head.work
    if not (permissions.is_assignee(call.caller, head) and queue_rules.is_queued(work, post)):
        return
    if call.has_waited:
        taken = queue_rules.handed_over(work, post.seq, session, call.now)
    else:
        taken = queue_rules.without_one_input(work)
    if taken != work:
        post.is_input = False
        call.tx.put(post)
        set_work(call.tx, head, queue_rules.after_taking(taken, post))


def confirm(call: Call, head: Head, work: Work) -> None:
    """Takes `work`, which has fewer handovers, on the assignee's word."""
    if permissions.is_assignee(call.caller, head) and work != head.work:
        set_work(call.tx, head, work)
