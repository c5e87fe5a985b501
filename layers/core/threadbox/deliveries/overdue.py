"""Queueing again what has lost its message, waited out a long back-off, or come to the end of a hold."""

import heapq
import itertools
from datetime import datetime, timedelta
from functools import partial
from itertools import islice

from threadbox.deliveries import delivery_queue, retry_rules
from threadbox.model.deliveries import PENDING_LISTS, Delivery
from threadbox.model.record import Key
from threadbox.store import ranges
from threadbox.store.transaction import Transaction, transact

MOST_PER_RUN = 1_000


def queue_overdue(now: datetime) -> int:
    lists = (ranges.listed(Delivery, name, page_size=25) for name in PENDING_LISTS)  # type: ignore[type-abstract]
    overdue = itertools.takewhile(lambda each: each.overdue_at <= now, heapq.merge(*lists, key=_overdue_at))
    queued = 0
    for nominated in islice(overdue, MOST_PER_RUN):
        if transact(partial(_put_off, nominated.key)):
            delivery_queue.enqueue(nominated.key)
            queued += 1
    return queued


def take_up_after_a_stop() -> None:
    """For the only process that sends, as it starts: its queue was in memory, and no attempt is still running."""
    for name in PENDING_LISTS:
        for nominated in list(ranges.listed(Delivery, name)):  # type: ignore[type-abstract]
            if nominated.state != "paused" and (delay := transact(partial(_end_lease, nominated.key))) is not None:
                delivery_queue.enqueue(nominated.key, delay)


def _end_lease(key: Key[Delivery], tx: Transaction) -> timedelta | None:
    """Returns when it is due, if that is soon enough for the queue. It stays `sending`, so nothing is sent twice."""
    if (delivery := tx.expect(key)).state == "sending":
        delivery.not_before = tx.now
        tx.put(delivery)
    delay = max(delivery.not_before - tx.now, timedelta())
    return delay if delay <= delivery_queue.LONGEST_DELAY else None


def _put_off(key: Key[Delivery], tx: Transaction) -> bool:
    """So that the next run does not queue it again while this message is on its way."""
    delivery = tx.get(key)
    if delivery is None or not delivery.pending or delivery.overdue_at > tx.now:
        return False
    delivery.due_at = retry_rules.next_queueing(delivery, tx.now)
    tx.put(delivery)
    return True


def _overdue_at(delivery: Delivery) -> datetime:
    return delivery.overdue_at
