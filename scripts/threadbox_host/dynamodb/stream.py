"""Delivering stream records to a function, as a Lambda event source mapping does."""

import threading
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Any

from threadbox.common import clock
from threadbox.model.questions import REQUEST_PREFIX
from threadbox_host.dynamodb.journal import Journal, Json
from threadbox_host.failures import report, say
from threadbox_host.functions import Functions
from threadbox_host.template import StreamSource

LONGEST_PAUSE_SECONDS = 5.0
GATHER_SECONDS = 0.04
"""After a batch, so that a burst in one thread is projected once. Lambda looks four times a second."""
LOOK_EVERY_SECONDS = 1.0
LONGEST_PARKED_SECONDS = 60.0


@dataclass(frozen=True)
class Backlog:
    seconds: int
    """How long the oldest record has waited, not counting any time before this server started."""
    parked: int


def matches(pattern: Any, value: Any) -> bool:
    """Lambda's event filters, as far as the template uses them: nesting, exact values and prefixes."""
    if isinstance(pattern, dict):
        return isinstance(value, dict) and all(matches(each, value.get(name)) for name, each in pattern.items())
    return any(str(value).startswith(rule["prefix"]) if isinstance(rule, dict) else rule == value for rule in pattern)


class StreamReader:
    def __init__(self, source: StreamSource, journal: Journal, functions: Functions) -> None:
        self.source = source
        self._journal = journal
        self._functions = functions
        self._failures = 0
        self._started_at = clock.now().timestamp()
        self._last_parked, self._parked_pause = 0, LOOK_EVERY_SECONDS

    def deliver_batch(self) -> bool:
        """Returns whether there was anything to deliver. Everything from the first failed record is kept."""
        pending = self._journal.pending(self.source.function, self.source.batch_size)
        if not pending:
            return False
        if len(pending) == self.source.batch_size and not self._failures:
            # What waits for a person goes ahead of a backlog. A record only says that its thread has changed.
            ahead = self._journal.pending_with_key(self.source.function, REQUEST_PREFIX, len(pending) // 2)
            pending = dict(islice((ahead | pending).items(), len(pending)))
        done = self._deliver(pending)
        self._failures = 0 if done == len(pending) else 1 if done else self._failures + 1
        if self._failures > self.source.most_retries:
            self._journal.park(list(pending)[done])
            self._failures = 0
            say(f"{self.source.function} keeps failing on a record. It is set aside, and tried again from there.")
        return True

    def read(self, has_records: threading.Event) -> float:
        """One turn of its loop."""
        has_records.clear()
        if not self.deliver_batch():
            has_records.wait(LOOK_EVERY_SECONDS)
            return 0
        return min(LONGEST_PAUSE_SECONDS, 0.05 * 2.0**self._failures) if self._failures else GATHER_SECONDS

    def retry_parked(self) -> float:
        """One turn of another loop. Parked records go singly and in turn, so a hopeless one holds up no other."""
        function = self.source.function
        parked = self._journal.parked(function, after=self._last_parked) or self._journal.parked(function, after=0)
        [self._last_parked] = parked or [0]
        if parked and not self._deliver(parked):
            self._parked_pause = min(2 * self._parked_pause, LONGEST_PARKED_SECONDS)
            return self._parked_pause
        self._parked_pause = LOOK_EVERY_SECONDS
        return 0 if parked else LOOK_EVERY_SECONDS

    def backlog(self) -> Backlog:
        written_at, parked = self._journal.backlog(self.source.function)
        waited = clock.now().timestamp() - max(written_at, self._started_at) if written_at is not None else 0
        return Backlog(max(0, int(waited)), parked)

    def _deliver(self, records: dict[int, Json]) -> int:
        """Returns how many came before the first that failed. Those are acknowledged."""
        try:
            result = self._functions.invoke(self.source.function, {"Records": list(records.values())})
            failed = {failure["itemIdentifier"] for failure in result["batchItemFailures"]}
        except Exception as error:
            report(self.source.function, error)
            return 0
        done = list(takewhile(lambda id: records[id]["dynamodb"]["SequenceNumber"] not in failed, records))
        self._journal.acknowledge(done)
        return len(done)
