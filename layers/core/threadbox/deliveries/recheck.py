"""Checking a signal again just before it goes out."""

from datetime import datetime
from typing import NamedTuple

from threadbox.model.accounts import Person
from threadbox.model.activity import Post
from threadbox.model.deliveries import About
from threadbox.model.head import Head
from threadbox.model.seen import Mark
from threadbox.store.transaction import Transaction
from threadbox.threads.load import reader_of
from threadbox.threads.read_state.seen_sets import SeenSet
from threadbox.threads.signals import current_signals, hold_rules
from threadbox.threads.signals.signal_rules import Signal


class Signalled(NamedTuple):
    head: Head
    post: Post
    signal: Signal


def still_signalled(tx: Transaction, about: About, person: Person) -> Signalled | None:
    seq, number = about.post_seq or 0, about.position.number
    seen = SeenSet(tx, about.thread_id, person.person_id)
    tx.prefetch(Head.at(about.thread_id), Post.at(about.thread_id, seq), *seen.keys([Mark(seq, number)]))
    head, post = tx.expect(Head.at(about.thread_id)), tx.expect(Post.at(about.thread_id, seq))
    signal = current_signals.uncancelled(tx, head, post, number, person)
    return Signalled(head, post, signal) if signal else None


def hold_on(tx: Transaction, signalled: Signalled, person: Person) -> datetime | None:
    """A pause commits only if its reason still holds. Otherwise it could come just after the release meant for it."""
    if until := current_signals.held_until(tx, *signalled, person):
        for reason in (person, signalled.head, reader_of(tx, signalled.head.thread_id, person.person_id)):
            tx.rely_on(reason)
    return until


def lock_on(tx: Transaction, person: Person) -> datetime | None:
    if until := hold_rules.locked_until(person, tx.now):
        tx.rely_on(person)
    return until
