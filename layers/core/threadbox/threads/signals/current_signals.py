"""A post's signals, checked against what their people can read and have seen."""

from datetime import datetime

from threadbox.model.accounts import Caller, Person
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.readers import Reader
from threadbox.model.seen import Mark
from threadbox.rules import access, holding, signals
from threadbox.rules.signals import Signal
from threadbox.store.transaction import Transaction
from threadbox.threads.seen import SeenSet


def note_signals(head: Head, post: Post) -> None:
    if signals.raised_by(head, post, post.revision):
        head.last_signal = post.revision


def uncancelled(tx: Transaction, head: Head, post: Post, number: int, person: Person) -> Signal | None:
    """The signal that a revision raised for a person, unless it has been cancelled."""
    signal = next((each for each in signals.raised_by(head, post, number) if each.person_id == person.person_id), None)
    if signal is None or person.removed or not access.can_read(Caller(person, None), head.scope_id):
        return None
    seen = SeenSet(tx, head.thread_id, person.person_id)
    signal = signals.after_looks(signal, head, post, seen.reader)
    return signal if signal.kinds and not seen.has(Mark(post.seq, number)) else None


def held_until(tx: Transaction, head: Head, post: Post, signal: Signal, person: Person) -> datetime | None:
    reader = Reader(thread_id=head.thread_id, participant_id=person.person_id)
    # Nobody has snoozed a thread that is only now being made.
    reader = tx.get_or(reader) if head.rev else reader
    return holding.held_until(person, head, reader, tx.now, stopped=signals.is_stopped(signal, post))
