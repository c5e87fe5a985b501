"""Requests that have waited too long, and for a bot finished work and new sign-ins, out to the person's chat."""

from datetime import datetime

from threadbox.channels import registry
from threadbox.channels.chat_records import Chat
from threadbox.channels.delivery_records import Escalation, Relay
from threadbox.channels.outbound import escalation_rules, second_tries, statuses
from threadbox.deliveries import lines
from threadbox.deliveries.courier import Attempt, Courier, Plan
from threadbox.deliveries.recheck import hold_on, still_signalled
from threadbox.model.accounts import EscalationRule, Person
from threadbox.model.activity import Post
from threadbox.model.deliveries import About
from threadbox.model.messages import PostDelivery
from threadbox.outside import setups
from threadbox.store.transaction import Transaction
from threadbox.threads.posts import delivery_status
from threadbox.threads.signals.signal_rules import Signal


def of_request(person_id: str, rule: EscalationRule, about: About, asked_at: datetime) -> Escalation:
    due_at = escalation_rules.due_at(rule, asked_at)
    return Escalation(person_id=person_id, cause=about.cause, about=about, not_before=due_at, due_at=due_at)


def is_wanted(tx: Transaction, person: Person, signal: Signal) -> bool:
    if person.escalation is None or "request" in signal.kinds:
        return person.escalation is not None
    return (
        not signal.kinds.isdisjoint(["finished", "account"])
        and (chat := _chat_of(tx, person)) is not None
        and registry.kind_of(chat.source.key).IS_A_BOT
    )


def plan(tx: Transaction, escalation: Escalation) -> Plan:
    person = tx.expect(Person.at(escalation.person_id))
    signalled = still_signalled(tx, escalation.about, person)
    if signalled is None or not is_wanted(tx, person, signalled.signal) or _chat_of(tx, person) is None:
        return None
    reached = any(
        each.person_id == person.person_id
        and each.number == signalled.signal.number
        and delivery_status.status(each) not in second_tries.NOT_REACHED
        for each in signalled.post.deliveries
    )
    if reached:
        # A failure that is recorded meanwhile would find nothing cancelled to take up again.
        tx.rely_on(signalled.post)
        return None
    return hold_on(tx, signalled, person) or (lambda: Attempt("accepted"))


def conclude(tx: Transaction, escalation: Escalation, attempt: Attempt) -> None:
    """Only now does it join the chat's line, so that no hold on it delays a reply."""
    about, person_id = escalation.about, escalation.person_id
    if (chat := _chat_of(tx, tx.expect(Person.at(person_id)))) is None:
        return
    post = tx.expect(Post.at(about.thread_id, about.post_seq or 0))
    post.deliveries.append(
        PostDelivery(person_id=person_id, via=chat.via, number=about.position.number, escalated=True)
    )
    tx.put(post)
    statuses.show_change(tx, about.thread_id)
    fields = {"cause": escalation.cause, "person_id": person_id, "about": about, "not_before": tx.now}
    lines.create(tx, Relay.in_line(chat.chat_id, tx.now, 0, escalated=True, **fields))


def _chat_of(tx: Transaction, person: Person) -> Chat | None:
    if person.escalation is None:
        return None
    set_up = [channel for channel in person.pairings if setups.public_values(tx, channel) is not None]
    channel = escalation_rules.channel_for(person, set_up)
    return tx.expect(Chat.at(Chat.id_of(person.pairings[channel].pairing_id))) if channel else None


COURIER = Courier(plan, conclude)
