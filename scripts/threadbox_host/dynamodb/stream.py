"""Delivering stream records to a function, as a Lambda event source mapping does."""

import sys
import threading
import traceback
from typing import Any

from threadbox_host.dynamodb.journal import Journal
from threadbox_host.functions import Functions
from threadbox_host.template import StreamSource

LONGEST_PAUSE_SECONDS = 5.0
GATHER_SECONDS = 0.04
"""After a batch, so that a burst in one thread is projected once. Lambda looks four times a second."""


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

    def deliver_batch(self) -> bool:
        """Returns whether there was anything to deliver. Everything from the first failed record is kept."""
        pending = self._journal.pending(self.source.function, self.source.batch_size)
        if not pending:
            return False
        ids = list(pending)
        try:
            result = self._functions.invoke(self.source.function, {"Records": list(pending.values())})
            failed = {failure["itemIdentifier"] for failure in result["batchItemFailures"]}
            done = next(
                (n for n, id in enumerate(ids) if pending[id]["dynamodb"]["SequenceNumber"] in failed), len(ids)
            )
        except Exception:
            traceback.print_exc()
            done = 0
        self._journal.acknowledge(ids[:done])
        self._failures = 0 if done == len(ids) else 1 if done else self._failures + 1
        if self._failures > self.source.most_retries:
            print(
                f"{self.source.function} keeps failing on a record. It is set aside until a restart.", file=sys.stderr
            )
            self._journal.park(ids[done])
            self._failures = 0
        return True

    def run(self, has_records: threading.Event, stopping: threading.Event) -> None:
        while True:
            has_records.clear()
            if stopping.is_set():
                return
            if not self.deliver_batch():
                has_records.wait()
            elif self._failures:
                stopping.wait(min(LONGEST_PAUSE_SECONDS, 0.05 * 2**self._failures))
            else:
                stopping.wait(GATHER_SECONDS)
