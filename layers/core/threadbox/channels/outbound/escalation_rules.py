"""Where a request is escalated to, and when."""

from collections.abc import Collection
from datetime import datetime, timedelta

from threadbox.model.accounts import EscalationRule, Person


def channel_for(person: Person, set_up: Collection[str]) -> str | None:
    """The one that they chose while it works, and otherwise the first that they paired."""
    working = [channel for channel in person.pairings if channel in set_up]
    chosen = person.escalation.channel if person.escalation else None
    return chosen if chosen in working else next(iter(working), None)


def due_at(rule: EscalationRule, asked_at: datetime) -> datetime:
    return asked_at + timedelta(minutes=rule.after_minutes)
