"""Lines: deliveries that must go one after another."""

from threadbox.model.deliveries import Delivery, LinePlace
from threadbox.model.record import Key
from threadbox.store import ranges
from threadbox.store.transaction import Transaction


def create(tx: Transaction, delivery: Delivery) -> None:
    """Any new delivery, with its place in its line if it has one."""
    tx.put(delivery)
    if place := LinePlace.of(delivery):
        tx.overwrite(place)


def leave(tx: Transaction, delivery: Delivery) -> None:
    if place := LinePlace.of(delivery):
        tx.delete(place)


def first_in(line: str) -> Key[Delivery] | None:
    place = next(ranges.partition(LinePlace, line, page_size=1), None)
    return Key(*place.delivery) if place else None


def may_go(delivery: Delivery) -> bool:
    return delivery.line is None or first_in(delivery.line[0]) == delivery.key
