"""What holds a delivery back: a lock, quiet hours or a snooze."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from threadbox.model.accounts import Person, QuietHours
from threadbox.model.head import Head, Stake
from threadbox.threads.read_state.reader_records import Reader

MINUTE = timedelta(minutes=1)
LOCK_CHECKED_EVERY = timedelta(days=1)
"""Unlocking releases at once. This only bounds how long a delivery could be forgotten."""


def locked_until(person: Person, now: datetime) -> datetime | None:
    return now + LOCK_CHECKED_EVERY if person.locked else None


def quiet_until(person: Person, now: datetime) -> datetime | None:
    """Found by stepping, because on the night that the clocks change the end can be skipped or come twice."""
    if (quiet := person.quiet_hours) is None:
        return None
    zone, moment = ZoneInfo(person.clock_zone), now.replace(second=0, microsecond=0)
    while _is_quiet(quiet, f"{moment.astimezone(zone):%H:%M}"):
        moment += MINUTE
    return moment if moment > now else None


def snoozed_until(head: Head, reader: Reader, now: datetime) -> datetime | None:
    asked_since = head.people.get(reader.participant_id, Stake()).requested > reader.snoozed_after
    return reader.snoozed_until if reader.snoozed_until and reader.snoozed_until > now and not asked_since else None


def held_until(person: Person, head: Head, reader: Reader, now: datetime, *, stopped: bool) -> datetime | None:
    excepted = stopped and person.quiet_hours is not None and person.quiet_hours.except_stopped
    return (
        locked_until(person, now)
        or snoozed_until(head, reader, now)
        or (None if excepted else quiet_until(person, now))
    )


def _is_quiet(quiet: QuietHours, time_of_day: str) -> bool:
    if quiet.start < quiet.end:
        return quiet.start <= time_of_day < quiet.end
    return not quiet.end <= time_of_day < quiet.start
