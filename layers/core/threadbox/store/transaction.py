"""Read consistently, decide, and commit once under conditions; on a lost race, start again."""

import itertools
import random
import time
from collections.abc import Callable
from typing import Literal, TypeVar, cast

from pynamodb.exceptions import PynamoDBException, TransactWriteError
from pynamodb.expressions.condition import Condition
from pynamodb.transactions import TransactWrite

from threadbox.common import clock, limits, sizes
from threadbox.common.errors import SAME_REQUEST_ID, Refusal
from threadbox.model.record import Key, Record
from threadbox.store.item import Item

R = TypeVar("R", bound=Record)
T = TypeVar("T")

MOST_ACTIONS = 100
MOST_BYTES = 4_000_000
"""Of records as JSON. DynamoDB takes 4 MiB, which leaves room for the keys."""
RETRY_BUDGET_SECONDS = 15.0
FIRST_PAUSE_SECONDS = 0.02
LONGEST_PAUSE_SECONDS = 0.4

_TOO_MUCH = "That changes too much at once. Send fewer answers or files with one post."

# The SDK retries none of these when they cancel a transaction.
_LOST_RACE = {"ConditionalCheckFailed", "TransactionConflict", "ThrottlingError", "ProvisionedThroughputExceeded"}
_THROTTLED = {"ThrottlingException", "ProvisionedThroughputExceededException", "RequestLimitExceeded"}


class Conflict(Exception):
    """What was read is out of date, and nothing was written."""


def unchanged(record: Record) -> Condition:
    """The item is as it was read: still missing, or still at the same revision."""
    return Item.rev == record.rev if record.rev else Item.pk.does_not_exist()


class Transaction:
    """One attempt. An item is read once and gets one action, since DynamoDB refuses two on the same item."""

    def __init__(self) -> None:
        self.now = clock.now()
        self._read: dict[Key[Record], Record | None] = {}
        self._actions: dict[Key[Record], tuple[Literal["put", "overwrite", "delete", "check"], Record]] = {}

    @property
    def room(self) -> int:
        """How many more items it can write."""
        return MOST_ACTIONS - len(self._actions)

    @property
    def bytes_left(self) -> int:
        written = (record for action, record in self._actions.values() if action in ("put", "overwrite"))
        return MOST_BYTES - sum(sizes.weight(record, as_stored=True) for record in written)

    def prefetch(self, *keys: Key[Record]) -> None:
        """Read several items in one call, ready for `get`."""
        missing = {key for key in keys if key not in self._read}
        if not missing:
            return
        items = Item.batch_get([(key.pk, key.sk) for key in missing], consistent_read=True)
        found: dict[Key[Record], Record] = {Key(item.pk, item.sk): item.record() for item in items}
        self._read |= {key: found.get(key) for key in missing}

    def get(self, key: Key[R]) -> R | None:
        self.prefetch(key)
        return cast("R | None", self._read[key])

    def get_or(self, blank: R) -> R:
        """The stored record with `blank`'s key, or else `blank`."""
        return cast("R", self.get(blank.key) or blank)

    def expect(self, key: Key[R]) -> R:
        """A record that another one points to. Reads can see part of a transaction that is still committing."""
        if (record := self.get(key)) is None:
            raise Conflict
        return record

    def put(self, record: Record) -> None:
        """Write the record as it stands at the commit, if the item is `unchanged`."""
        self._read[record.key] = record
        self._actions[record.key] = ("put", record)

    def overwrite(self, record: Record) -> None:
        """Write with no condition: for a record that another item's condition guards."""
        self._actions[record.key] = ("overwrite", record)

    def delete(self, record: Record) -> None:
        """Delete a stored record if it is `unchanged`, or one that was never read whatever its state."""
        self._actions[record.key] = ("delete", record)

    def rely_on(self, record: Record) -> None:
        """Commit only if this record, which the decision rested on, is `unchanged`."""
        self._actions.setdefault(record.key, ("check", record))

    def commit(self) -> None:
        if not self._actions:
            return
        if self.room < 0:
            raise Refusal("too_large", _TOO_MUCH, "body")
        if len(self._actions) * limits.POST_BYTES > MOST_BYTES and self.bytes_left < 0:
            raise Refusal("too_large", _TOO_MUCH, "answers")
        try:
            with TransactWrite(connection=Item.connection()) as write:
                for key, (action, record) in self._actions.items():
                    if action == "check":
                        write.condition_check(Item, key.pk, key.sk, unchanged(record))
                    elif action == "delete":
                        write.delete(Item(key.pk, key.sk), unchanged(record) if record.rev else None)
                    else:
                        write.save(Item.next_write_of(record), unchanged(record) if action == "put" else None)
        except TransactWriteError as error:
            reasons = {reason.code for reason in error.cancellation_reasons if reason}
            if reasons and reasons <= _LOST_RACE:
                raise Conflict from error
            raise


def transact(step: Callable[[Transaction], T]) -> T:
    """Run `step` and commit what it did, as often as it takes within the budget."""
    deadline = time.monotonic() + RETRY_BUDGET_SECONDS
    for attempt in itertools.count():
        transaction = Transaction()
        try:
            result = step(transaction)
            transaction.commit()
            return result
        except Conflict:
            pass
        except PynamoDBException as error:
            if error.cause_response_code not in _THROTTLED:
                raise
        if time.monotonic() >= deadline:
            break
        time.sleep(random.uniform(0, min(LONGEST_PAUSE_SECONDS, FIRST_PAUSE_SECONDS * 2 ** min(attempt, 10))))
    raise Refusal("busy", "Too much is happening here at once. Try again.", advice=SAME_REQUEST_ID)
