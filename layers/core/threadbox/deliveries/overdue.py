"""Queueing again what has lost its message, waited out a long back-off, or come to the end of a hold."""

import heapq
import itertools
from datetime import datetime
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
