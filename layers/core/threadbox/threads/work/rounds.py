"""Finding work, and the ways that a round ends."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from threadbox.access import permissions
from threadbox.api.call import Call
from threadbox.common import ids
from threadbox.common.errors import not_found
from threadbox.model.accounts import SYSTEM, Participant
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.timers import Offer
from threadbox.model.work import Outcome
from threadbox.store import ranges
from threadbox.store.transaction import Transaction
from threadbox.threads import notices, timers
from threadbox.threads.load import find_thread
from threadbox.threads.posts.append import Content, append_post, put_post
from threadbox.threads.questions import withdrawals
from threadbox.threads.work import cancellations, delegation, queue_rules, workers
from threadbox.threads.work.abandonment import abandon
from threadbox.threads.work.assignment import dismiss_failure, set_work, takes_input_from

OFFERS_PER_CLAIM = 8
"""Each may lapse a round in the claim's transaction, which holds 100 actions."""


def offers(call: Call, after: str | None = None) -> Iterator[Offer]:
    """What the calling agent may be able to claim now, the longest waiting first."""
    listed = ranges.listed(Offer, Offer.list_name(call.caller.id), after=after, page_size=OFFERS_PER_CLAIM)
    due = itertools.takewhile(lambda offer: offer.is_queued or offer.due_at <= call.now, listed)
    return (offer for offer in due if permissions.can_write(call.caller, offer.scope_id))


def find_round(call: Call, round_id: str) -> tuple[Head, int]:
    """Its thread, and its number there."""
    parsed = ids.parse_round_id(round_id)
    head = find_thread(call, parsed[0]) if parsed else None
    if parsed is None or head is None or parsed[1] > head.work.rounds:
        raise not_found("round", "round_id")
    return head, parsed[1]


def open_round(call: Call, round_id: str) -> Head:
    """The thread of a round that the caller is running. One that was paused goes on."""
    head, number = find_round(call, round_id)
    permissions.require_write(call.caller, head.scope_id)
    # Closing a thread ends a pause, unless the close is undone.
    queue_rules.require_unfinished(head.work, 0 if head.close and head.work.paused else number)
    permissions.require_runs_round(call.caller, head)
    if head.work.paused:
        set_work(call.tx, head, queue_rules.resumed(head.work, call.now))
    return head


def say_if_run_again(tx: Transaction, head: Head) -> None:
    """Call it before a claim."""
    if head.work.cut_off_at and head.work.assignee:
        minutes = int((tx.now - head.work.cut_off_at).total_seconds() // 60)
        when = f"{minutes:,} minutes ago" if minutes > 1 else "a moment ago"
        body = (
            f"The work on this was cut off {when}, when its worker stopped or fell silent. It is now started again,"
            " so some of it may be done twice."
        )
        put_post(tx, head, SYSTEM, body=body)


def finish(call: Call, head: Head, content: Content, summary: str, *, failed: bool, resets_at: datetime | None) -> Post:
    delegator = head.parent.delegator if head.parent else None
    outcome = Outcome(
        thread_id=head.thread_id,
        scope_id=head.scope_id,
        failed=failed,
        delegator_id=delegator.id if delegator else None,
    )
    post = append_post(call, head, replace(content, outcome=outcome))
    head.summary = summary
    ended = queue_rules.failed(head.work, call.now, resets_at) if failed else queue_rules.finished(head.work)
    set_work(call.tx, head, ended)
    delegation.report(call, head, summary, outcome)
    return post


def cancel(tx: Transaction, head: Head, by: Participant) -> None:
    work = head.work
    if queue_rules.is_active(work) or work.handovers:
        cancellations.record(tx, head, by)
        set_work(tx, head, queue_rules.cancelled(work))
    if queue_rules.is_active(work):
        abandon(tx, head, by)
    dismiss_failure(tx, head)
    withdrawals.of_round(tx, head, work, "withdrawal")


def interrupt(tx: Transaction, head: Head, by: Post) -> None:
    """The round ends with no post, and the queue stays. Its own input is not cancelled: the next round builds on it."""
    if queue_rules.unfinished_round(work := head.work):
        by.met_round = "interrupted"
        set_work(tx, head, queue_rules.interrupted(work))
        withdrawals.of_round(tx, head, work, "withdrawal")


def retry(call: Call, head: Head, *, interrupt: bool, at_reset: bool) -> None:
    """Harmless where there is nothing to try again."""
    work = head.work
    if interrupt and work.round and work.round.input_edited:
        again = queue_rules.put_back(work)
    elif at_reset and work.resets_at and work.resets_at > call.now:
        again = queue_rules.continuing(work)
    elif queue_rules.can_retry(work):
        again = queue_rules.retried(work, call.now)
    else:
        return
    permissions.require_may_retry(call.caller, directs_its_agent=takes_input_from(call.tx, head, call.caller.person))
    head.close, head.version = None, head.version + 1
    if work.cancelled:
        cancellations.take_back(call.tx, head)
    set_work(call.tx, head, queue_rules.directed_by(again, call.caller.person.person_id, head.posts))
    if work.round:
        withdrawals.of_round(call.tx, head, work, "withdrawal")


def continue_if_due(tx: Transaction, head: Head) -> None:
    """Work never starts by itself in a thread that has been put away."""
    if (due_at := queue_rules.continues_at(head.work)) and due_at <= tx.now:
        is_wanted = not (head.close or head.archived or head.settled)
        set_work(tx, head, queue_rules.retried(head.work, tx.now) if is_wanted else queue_rules.dismissed(head.work))


def lapse_if_due(tx: Transaction, head: Head) -> None:
    """The schedule calls this, and so does every command that would otherwise take a dead round for a live one."""
    if queue_rules.has_lapsed(head.work, tx.now):
        cut_off(tx, head, can_go_on=True)


def cut_off(tx: Transaction, head: Head, *, can_go_on: bool) -> None:
    work = head.work
    set_work(tx, head, queue_rules.cut_off(work, head.posts, tx.now, can_go_on=can_go_on))
    if queue_rules.gives_up(work):
        notices.work_given_up(tx, head)
        abandon(tx, head, SYSTEM)


def stall_if_due(tx: Transaction, head: Head) -> None:
    """While a worker is online, and only busy, the timer is set again."""
    if (timer := queue_rules.lease(head)) is None or head.work.round or head.work.continues:
        return
    due_at = queue_rules.stalls_at(head.work, [each.online_until for each in workers.of_assignee(head)])
    if due_at and due_at > tx.now:
        tx.rely_on(head)
        timers.swap(tx, None, timer.model_copy(update={"due_at": due_at}))
    else:
        set_work(tx, head, queue_rules.stalled(head.work, tx.now))
