"""Pausing a delivery, and letting it go early when what held it has changed."""

from datetime import datetime
from itertools import islice

from threadbox.model.deliveries import Delivery, Held
from threadbox.model.record import Key
from threadbox.model.timers import Timer
from threadbox.store import ranges
from threadbox.store.transaction import Transaction

RELEASES_PER_STEP = 40


def pause(tx: Transaction, delivery: Delivery, until: datetime) -> None:
    delivery.state, delivery.not_before, delivery.due_at = "paused", until, until
    tx.put(delivery)
    tx.overwrite(Held.of(delivery))


def review(tx: Transaction, person_id: str) -> None:
    """Has the schedule queue all that is paused for a person. The sender pauses again whatever is still held."""
    tx.put(tx.get_or(Timer(of=person_id, reason="release", due_at=tx.now)))


def release(tx: Transaction, nominated: Timer) -> bool:
    """True if more are left."""
    if (timer := tx.get(nominated.key)) is None:
        return False
    found = ranges.partition(Held, Held.partition(timer.of), page_size=RELEASES_PER_STEP)
    links = list(islice(found, RELEASES_PER_STEP))
    keys: list[Key[Delivery]] = [Key(*link.delivery) for link in links]
    tx.prefetch(*keys)
    for link, delivery in zip(links, map(tx.expect, keys), strict=True):
        tx.delete(link)
        if delivery.state == "paused":
            delivery.not_before = delivery.due_at = tx.now
            tx.put(delivery)
    if len(links) < RELEASES_PER_STEP:
        tx.delete(timer)
    return len(links) == RELEASES_PER_STEP
