"""Asking bridges for what their webhooks, which are never retried, did not bring."""

from datetime import timedelta

from threadbox.channels import registry
from threadbox.channels.chat_records import CaughtUp
from threadbox.channels.inbound.receive import receive
from threadbox.store import ranges
from threadbox.store.transaction import Transaction, transact

OVERLAP = timedelta(minutes=10)
"""A Mac can store a message after a later one. What is read twice is stored once."""


def bridges_in_use() -> list[CaughtUp]:
    return list(ranges.partition(CaughtUp, CaughtUp.at("").pk))


def catch_up(position: CaughtUp) -> int:
    if (provider := transact(lambda tx: registry.configured(tx, position.channel))) is None:
        return 0
    missed = list(provider.missed(position.through - OVERLAP))
    receive(provider, missed)

    def advance(tx: Transaction) -> None:
        stored = tx.expect(position.key)
        # The messages' own times and not ours: a Mac that was offline fetches old ones when it is back.
        latest = min(max((each.sent_at for each in missed), default=stored.through), tx.now)
        if latest > stored.through:
            stored.through = latest
            tx.put(stored)

    transact(advance)
    return len(missed)
