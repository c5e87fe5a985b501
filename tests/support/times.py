"""Moving the product's clock, for calls made in the test's own thread."""

from datetime import UTC, datetime, timedelta

from threadbox.common import clock


def later(**duration):
    return clock.stopped_at(datetime.now(UTC) + timedelta(**duration))


def from_now(**duration):
    return (clock.now() + timedelta(**duration)).isoformat()


def at(moment):
    return clock.stopped_at(datetime.fromisoformat(moment).astimezone(UTC))
