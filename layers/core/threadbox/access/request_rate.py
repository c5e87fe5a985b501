"""The request rate of a token, and of strangers who have none.

A write for every request would cost more than most requests. So each function instance counts by itself and reports
to the table in batches. An ordinary agent never fills a batch, and a flood is seen wherever it lands.
"""

import threading
from collections import Counter
from functools import partial

from threadbox.common import ids, limits
from threadbox.common.errors import Refusal
from threadbox.model.accounts import Registrations, RequestRate
from threadbox.store.transaction import Transaction, transact

REPORT_EVERY = 50
FROM_ONE_ADDRESS, FROM_ALL = 30, 300
"""Registrations in an hour."""
_unreported: dict[int, Counter[str]] = {}
_lock = threading.Lock()


def count_request(tx: Transaction, token_id: str) -> None:
    minute = int(tx.now.timestamp() // 60)
    rate = tx.get_or(RequestRate(token_id=token_id))
    if rate.minute == minute and rate.requests >= limits.REQUESTS_PER_MINUTE:
        seconds = 60 - tx.now.second
        most = f"A token makes at most {limits.REQUESTS_PER_MINUTE:,} requests a minute."
        raise Refusal(
            "rate_limited", f"That is too much at once. Wait {seconds} seconds.", advice=most, retry_after=seconds
        )
    if _fills_a_batch(minute, token_id):
        transact(partial(_report, token_id, minute))


def _fills_a_batch(minute: int, token_id: str) -> bool:
    with _lock:
        if minute not in _unreported:
            _unreported.clear()
        counted = _unreported.setdefault(minute, Counter())
        counted[token_id] += 1
        return counted[token_id] % REPORT_EVERY == 0


def _report(token_id: str, minute: int, tx: Transaction) -> None:
    rate = tx.get_or(RequestRate(token_id=token_id))
    if rate.minute <= minute:
        rate.requests = REPORT_EVERY + (rate.requests if rate.minute == minute else 0)
        rate.minute = minute
        tx.put(rate)


def count_registration(tx: Transaction, address: str) -> None:
    """For what anybody can have stored."""
    for source, most in [(ids.digest(address), FROM_ONE_ADDRESS), ("all", FROM_ALL)]:
        counted = tx.get_or(Registrations(source=source, hour=tx.now.replace(minute=0, second=0, microsecond=0)))
        if counted.count >= most:
            words = "Too many apps and machines have asked to connect in this hour."
            raise Refusal("rate_limited", words, retry_after=60 * (60 - tx.now.minute))
        counted.count += 1
        tx.put(counted)
