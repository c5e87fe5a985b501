"""Finding work, and the ways that a round ends."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from threadbox.access import permissions
from threadbox.api.call import Call
from threadbox.common import ids
from threadbox.common.errors import Refusal, not_found
from threadbox.model.accounts import SYSTEM, Participant
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.timers import Offer
from threadbox.model.work import Outcome, Work
from threadbox.store import ranges
from threadbox.store.transaction import Transaction
from threadbox.threads import notices
from threadbox.threads.load import find_thread
from threadbox.threads.posts.append import Content, append_post
from threadbox.threads.questions import withdrawals
from threadbox.threads.work import cancellations, delegation, queue_rules
from threadbox.threads.work.assignment import set_work, takes_input_from

OFFERS_PER_CLAIM = 8
"""Each may lapse a round in the claim's transaction, which holds 100 actions."""


def offers(call: Call, after: str | None = None) -> Iterator[Offer]:
    """What the calling agent may be able to claim now, the longest waiting first."""
    listed = ranges.listed(Offer, Offer.list_name(call.caller.id), after=after, page_size=OFFERS_PER_CLAIM)
    due = itertools.takewhile(lambda offer: offer.due_at <= call.now, listed)
    return (offer for offer in due if permissions.can_write(call.caller, offer.scope_id))


def open_round(call: Call, round_id: str) -> Head:
    """The thread of a round that the caller is running."""
    parsed = ids.parse_round_id(round_id)
    head = find_thread(call, parsed[0]) if parsed else None
    if parsed is None or head is None or parsed[1] > head.work.rounds:
        raise not_found("round", "round_id")
    permissions.require_write(call.caller, head.scope_id)
    queue_rules.running_round(head.work, parsed[1], call.now)
    if head.work.assignee is None or head.work.assignee.id != call.caller.id:
        raise Refusal("forbidden", "That round is another agent's.", "round_id", advice="Use cancel_work to end it.")
    return head


def finish(call: Call, head: Head, content: Content, summary: str, *, failed: bool) -> Post:
    delegator = head.parent.delegator if head.parent else None
    outcome = Outcome(
        thread_id=head.thread_id,
        scope_id=head.scope_id,
        failed=failed,
        delegator_id=delegator.id if delegator else None,
    )
    post = append_post(call, head, replace(content, outcome=outcome))
    head.summary = summary
    set_work(call.tx, head, (queue_rules.failed if failed else queue_rules.finished)(head.work))
    delegation.report(call, head, summary, outcome)
    return post


def cancel(tx: Transaction, head: Head, by: Participant) -> None:
    work = head.work
    if queue_rules.is_active(work) or work.handovers:
        cancellations.record(tx, head, by)
        set_work(tx, head, queue_rules.cancelled(work))
    if queue_rules.is_active(work):
        delegation.abandon(tx, head, by)
    _withdraw_questions(tx, head, work)


def interrupt(tx: Transaction, head: Head) -> None:
    """The round ends with no post, and the queue stays. Its own input is not cancelled: the next round builds on it."""
    if (work := head.work).round:
        set_work(tx, head, queue_rules.finished(work))
        _withdraw_questions(tx, head, work)


def retry(call: Call, head: Head, *, interrupt: bool) -> None:
    """Harmless where there is nothing to try again."""
    work = head.work
    if interrupt and work.round and work.round.input_edited:
        again = queue_rules.put_back(work)
    elif queue_rules.can_retry(work):
        again = queue_rules.retried(work, call.now)
    else:
        return
    if not takes_input_from(call.tx, head, call.caller.person):
        raise Refusal("forbidden", "You cannot give this thread's agent work. Assign another.", "thread_id")
    head.close, head.version = None, head.version + 1
    if work.cancelled:
        cancellations.take_back(call.tx, head)
    set_work(call.tx, head, queue_rules.directed_by(again, call.caller.person.person_id, head.posts))
    _withdraw_questions(call.tx, head, work)


def _withdraw_questions(tx: Transaction, head: Head, work: Work) -> None:
    if work.round and work.assignee:
        withdrawals.of_round(tx, head, work.assignee.id, work.round.after_seq or work.round.inputs.first_seq)


def lapse_if_due(tx: Transaction, head: Head) -> None:
    """The schedule calls this, and so does every command that would otherwise take a dead round for a live one."""
    work = head.work
    if not queue_rules.has_lapsed(work, tx.now):
        return
    set_work(tx, head, queue_rules.lapsed(work))
    if queue_rules.gives_up(work):
        notices.work_given_up(tx, head)
        delegation.abandon(tx, head, SYSTEM)
