"""Reading a thread's log from a stored position, and creating the deliveries that its activity causes."""

from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from threadbox.access import permissions
from threadbox.channels.delivery_records import Relay
from threadbox.channels.outbound import escalations, panels
from threadbox.common import ids
from threadbox.deliveries import lines, pauses
from threadbox.model.accounts import Group, Person
from threadbox.model.activity import Activity, Edit, Position, Post, RequestEnded
from threadbox.model.deliveries import About, Announced, Callback, Delivery, Push
from threadbox.model.head import Head
from threadbox.model.subscriptions import Subscription
from threadbox.notifications import subscription_rules
from threadbox.notifications.subscribers import subscriber_of
from threadbox.store import ranges
from threadbox.store.transaction import MOST_ACTIONS, Transaction, transact
from threadbox.threads import log
from threadbox.threads.load import reader_of
from threadbox.threads.signals import signal_rules

ACTIVITIES_PER_STEP = 50
DELIVERIES_PER_STEP = MOST_ACTIONS // 2


@dataclass(frozen=True)
class Audience:
    people: dict[str, Person]
    subscriptions: list[Subscription]


def create_deliveries(head: Head) -> None:
    """A delivery is created only if missing, and the position moves afterwards, so a crash anywhere loses nothing."""
    position, audience = transact(partial(_read_audience, head))
    listening = any(person.devices or person.escalation for person in audience.people.values())
    last = head.activities if audience.subscriptions else max(head.last_signal if listening else 0, head.last_relayed)
    while position.number < last:
        activities = transact(partial(_next_activities, head, position))
        for activity in activities:
            caused = transact(partial(_caused_by, head, activity, audience))
            for start in range(0, len(caused), DELIVERIES_PER_STEP):
                transact(partial(_create, caused[start : start + DELIVERIES_PER_STEP]))
        position = activities[-1].position
        transact(partial(_advance, head, position))


def _read_audience(head: Head, tx: Transaction) -> tuple[Position, Audience]:
    blank = Announced(thread_id=head.thread_id)
    is_home = head.scope_id == head.owner.id
    tx.prefetch(blank.key, Person.at(head.scope_id) if is_home else Group.at(head.scope_id))
    keys = list(map(Person.at, [head.scope_id] if is_home else tx.expect(Group.at(head.scope_id)).member_ids))
    tx.prefetch(*keys)
    people = {person.person_id: person for person in map(tx.expect, keys)}
    subscriptions = [
        subscription
        for person in people.values()
        if person.subscriptions
        for subscription in ranges.partition(Subscription, Subscription.partition(person.person_id))
        if not subscription.disabled
        if (subscriber := subscriber_of(tx, subscription)) and permissions.can_read_thread(subscriber, head)
    ]
    return tx.get_or(blank).position, Audience(people, subscriptions)


def _next_activities(head: Head, position: Position, tx: Transaction) -> list[Activity]:
    return list(islice(log.activities_after(head, position), ACTIVITIES_PER_STEP))


def _caused_by(head: Head, activity: Activity, audience: Audience, tx: Transaction) -> list[Delivery]:
    post = activity if isinstance(activity, Post) else None
    if isinstance(activity, Edit | RequestEnded):
        post = tx.expect(Post.at(head.thread_id, activity.post_seq))
    about = About(thread_id=head.thread_id, position=activity.position, post_seq=post.seq if post else None)
    common: dict[str, Any] = {"cause": about.cause, "about": about, "not_before": tx.now}
    mentioned = [each.id for each in post.mentions if each.since == activity.number] if post else []
    caused: list[Delivery] = [
        Callback(person_id=each.person_id, subscription_id=each.subscription_id, **common)
        for each in audience.subscriptions
        if subscription_rules.takes(each, head, activity, mentioned)
    ]
    caused += [
        Relay.in_line(each.via.chat_id, activity.created_at, activity.number, person_id=each.person_id, **common)
        for each in (post.deliveries if post else [])
        if each.number == activity.number and not each.escalated
    ]
    for asking in _ended_in(tx, head, activity):
        caused += panels.after_endings(tx, asking, activity.number, about.cause)
    for signal in signal_rules.raised_by(head, post, activity.number) if post else []:
        if (person := audience.people.get(signal.person_id)) is None:
            continue
        caused += [
            Push(person_id=person.person_id, device_id=device_id, **common)
            for device_id, device in person.devices.items()
            if signal_rules.is_wanted(signal, device) and device.created_at <= activity.created_at
        ]
        if person.escalation and escalations.is_wanted(tx, person, signal):
            caused.append(escalations.of_request(person.person_id, person.escalation, about, activity.created_at))
        if "request" in signal.kinds and reader_of(tx, head.thread_id, person.person_id).snoozed_until:
            # A request ends a snooze, and with it the hold on the thread's earlier pushes.
            pauses.review(tx, person.person_id)
    return caused


def _ended_in(tx: Transaction, head: Head, activity: Activity) -> list[Post]:
    """The posts whose questions it ended, if a chat may be showing them."""
    answers = activity.answers if isinstance(activity, Post) else []
    places = {*filter(None, (ids.parse_post_id(each.post_id) for each in answers))}
    places |= {(head.thread_id, activity.post_seq)} if isinstance(activity, RequestEnded) else set()
    return [tx.expect(Post.at(*each)) for each in sorted(places) if activity.number <= head.last_relayed]


def _create(deliveries: list[Delivery], tx: Transaction) -> None:
    tx.prefetch(*(delivery.key for delivery in deliveries))
    for delivery in deliveries:
        if tx.get(delivery.key) is None:
            lines.create(tx, delivery)


def _advance(head: Head, position: Position, tx: Transaction) -> None:
    announced = tx.get_or(Announced(thread_id=head.thread_id))
    if position > announced.position:
        announced.position = position
        tx.put(announced)
