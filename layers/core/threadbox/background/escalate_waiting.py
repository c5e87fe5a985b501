"""Escalating the requests that were already waiting when a person turned escalation on, changed it or paired."""

import heapq
from collections.abc import Iterator
from functools import partial
from itertools import islice

from threadbox.channels.outbound import escalations
from threadbox.inbox import section_rules
from threadbox.inbox.counts import tally_rules
from threadbox.inbox.counts.read_counts import read_counts
from threadbox.inbox.row_records import SNOOZED, InboxEntry, inbox_of
from threadbox.model.accounts import Caller, Person
from threadbox.model.activity import Position, Post
from threadbox.model.deliveries import About
from threadbox.model.head import Head
from threadbox.model.timers import Timer
from threadbox.store import ranges
from threadbox.store.transaction import Transaction, transact
from threadbox.threads.posts.edit import revision_at
from threadbox.threads.questions import requests
from threadbox.threads.signals import signal_rules

ROWS_PER_STEP = 20


def escalate_waiting(tx: Transaction, nominated: Timer) -> bool:
    """True if more are left. Each request has a transaction of its own, which is harmless to repeat."""
    if (timer := tx.get(nominated.key)) is None:
        return False
    person = tx.expect(Person.at(timer.of))
    entries = list(islice(_waiting_rows(person, timer.reached or None), ROWS_PER_STEP)) if person.escalation else []
    for entry in entries:
        head = tx.expect(Head.at(entry.thread_id))
        for request in requests.waiting_for(head, person.person_id):
            transact(partial(_schedule, head, request.seq, person))
    if more := len(entries) == ROWS_PER_STEP:
        timer.reached = entries[-1].order
        tx.put(timer)
    else:
        tx.delete(timer)
    return more


def _waiting_rows(person: Person, after: str | None) -> Iterator[InboxEntry]:
    of = inbox_of(person.person_id)
    lanes = tally_rules.by_lane(read_counts(Caller(person, None), of))
    names = [SNOOZED, *(lane.name for lane in lanes if lane.section in section_rules.WAITING)]
    lists = (
        ranges.listed(InboxEntry, InboxEntry.list_name(of, name), after=after, page_size=ROWS_PER_STEP)
        for name in names
    )
    return heapq.merge(*lists, key=lambda entry: entry.order)


def _schedule(head: Head, seq: int, person: Person, tx: Transaction) -> None:
    post = tx.expect(Post.at(head.thread_id, seq))
    for signal in signal_rules.in_force(head, post):
        asked = revision_at(post, signal.number)
        if not (asked and person.escalation and signal.person_id == person.person_id and "request" in signal.kinds):
            continue
        about = About(thread_id=head.thread_id, position=Position(seq, signal.number), post_seq=seq)
        wanted = escalations.of_request(person.person_id, person.escalation, about, asked.created_at)
        stored = tx.get_or(wanted)
        # One that was cancelled never went out, and the sender checks again whether it should.
        if stored.state in ("queued", "cancelled"):
            stored.state, stored.not_before, stored.due_at = "queued", wanted.not_before, wanted.due_at
            tx.put(stored)
