"""Backing off after a delivery has failed."""

import zlib
from datetime import datetime, timedelta

from threadbox.model.deliveries import Delivery

FIRST_PAUSE = timedelta(seconds=2)
LONGEST_PAUSE = timedelta(hours=4)
GIVE_UP_AFTER = timedelta(days=1)


def next_try(delivery: Delivery, now: datetime, asked_for: timedelta) -> datetime | None:
    """None once it has failed for a day. `asked_for` is the receiver's Retry-After."""
    if now - (delivery.failing_since or now) >= GIVE_UP_AFTER:
        return None
    pause: timedelta = FIRST_PAUSE * 3 ** min(delivery.attempts - 1, 10)
    # Spread by the delivery itself, so that those which failed together do not come back together.
    spread = 1 + zlib.crc32(f"{delivery.key}{delivery.attempts}".encode()) % 100 / 400
    return now + min(max(pause * spread, asked_for), LONGEST_PAUSE)


def next_queueing(delivery: Delivery, now: datetime) -> datetime:
    """The wait doubles for a delivery whose messages keep coming to nothing."""
    return now + min(max(now - delivery.not_before, timedelta(minutes=1)), LONGEST_PAUSE)
