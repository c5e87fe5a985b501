"""Moving the product's clock for calls made in the test's own thread, and shortening what commands wait for."""

from datetime import UTC, datetime, timedelta

from threadbox.common import clock
from threadbox_cli.machine import waiting_times


def later(**duration):
    return clock.stopped_at(datetime.now(UTC) + timedelta(**duration))


def from_now(**duration):
    return (clock.now() + timedelta(**duration)).isoformat()


def shortened(**seconds):
    """The environment for a command, or for a client and its hooks."""
    return {waiting_times.SETTING: " ".join(f"{name}={each}" for name, each in seconds.items())}


def at(moment):
    return clock.stopped_at(datetime.fromisoformat(moment).astimezone(UTC))
