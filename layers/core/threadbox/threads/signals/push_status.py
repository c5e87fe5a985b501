"""The status of a revision's pushes, and devices and subscriptions as callers see them."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from threadbox.api.call import Call
from threadbox.common import ids
from threadbox.model.accounts import Person
from threadbox.model.activity import Post
from threadbox.model.deliveries import Announced, Delivery, Push, cause_of
from threadbox.model.head import Head
from threadbox.model.record import Value
from threadbox.store import ranges
from threadbox.threads.load import open_post
from threadbox.threads.signals import current_signals, signal_rules
from threadbox.threads.signals.signal_rules import Signal

PushStatus = Literal["none", "queued", "paused", "accepted", "cancelled", "failed"]


class Notification(Value):
    status: PushStatus = Field(description="Of this revision's pushes. Not even accepted says that one was displayed.")
    checked_at: datetime


def notification_of(call: Call, head: Head, post: Post) -> Notification:
    """For a revision that is being written."""
    return Notification(
        status=_pending(call, head, post, signal_rules.raised_by(head, post, post.revision)) or "none",
        checked_at=call.now,
    )


def notification_now(call: Call, head: Head, post: Post, number: int) -> Notification:
    deliveries = ranges.partition(Push, Delivery.partition(cause_of(head.thread_id, number)))
    pushes = [each for each in deliveries if isinstance(each, Push)]
    unannounced = call.tx.get_or(Announced(thread_id=head.thread_id)).position.number < number
    in_force = [
        signal
        for raised in signal_rules.raised_by(head, post, number)
        if unannounced or any(push.pending and push.person_id == raised.person_id for push in pushes)
        if (signal := current_signals.uncancelled(call.tx, head, post, number, _person(call, raised.person_id)))
    ]
    states = {push.state for push in pushes}
    ended: PushStatus = "failed" if "failed" in states else "cancelled" if pushes else "none"
    status = "accepted" if "accepted" in states else _pending(call, head, post, in_force) or ended
    return Notification(status=status, checked_at=call.now)


def checked_again(call: Call, kept: dict[str, Any], post_id: str, revision_id: str) -> Notification:
    """For a replay. Nothing is sent again, but the status may have moved on."""
    first = Notification.model_validate(kept)
    if first.status == "none":
        return first
    latest = notification_now(call, *open_post(call, post_id), ids.activity_number(revision_id))
    if latest.status == "none":
        latest.status = "cancelled"
    return first if latest.status == first.status else latest


def _pending(call: Call, head: Head, post: Post, raised: list[Signal]) -> PushStatus | None:
    written_at = post.edited.at if post.edited else post.created_at
    holds = [
        current_signals.held_until(call.tx, head, post, signal, person)
        for signal, person in ((each, _person(call, each.person_id)) for each in raised)
        if any(
            signal_rules.is_wanted(signal, each) and each.created_at <= written_at for each in person.devices.values()
        )
    ]
    return None if not holds else "paused" if all(holds) else "queued"


def _person(call: Call, person_id: str) -> Person:
    own = call.caller.person
    return own if person_id == own.person_id else call.tx.expect(Person.at(person_id))
