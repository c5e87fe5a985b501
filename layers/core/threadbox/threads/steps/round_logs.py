"""Reading what a thread's rounds did."""

from collections.abc import Iterable, Iterator
from typing import Any

from threadbox.model.head import Head
from threadbox.store import ranges
from threadbox.threads.steps.step_records import RoundLog, RoundStep, StepBatch, Usage
from threadbox.threads.work import queue_rules


def between(head: Head, first: int, last: int, *, reverse: bool = False) -> Iterator[RoundLog]:
    if first <= last:
        yield from ranges.between(
            RoundLog.at(head.thread_id, first), RoundLog.at(head.thread_id, last), reverse=reverse
        )


def is_over(head: Head, log: RoundLog) -> bool:
    return log.number < head.work.rounds or queue_rules.unfinished_round(head.work) is None


def newest_steps_first(head: Head, log: RoundLog, page_size: int | None = None) -> Iterator[RoundStep]:
    """It reads no further back than it must, so that following a long round stays cheap."""
    first, last = (StepBatch.at(log.thread_id, log.number, number) for number in (0, log.batches))
    batches, found = ranges.between(first, last, reverse=True, page_size=page_size), dict[int, RoundStep]()
    for number in range(log.steps, 0, -1):
        while number not in found and (batch := next(batches, None)):
            found = {each.number: each for each in batch.steps if each.number <= number} | found
        if step := found.pop(number, None):
            was_cut_short = step.status == "running" and is_over(head, log)
            yield step.model_copy(update={"status": "stopped"}) if was_cut_short else step


def total(logs: Iterable[RoundLog]) -> Usage:
    """Of rounds in their order."""
    sums: dict[str, Any] = {}
    for log in logs:
        for name, value in log.usage.model_dump(exclude_none=True).items():
            sums[name] = value + (0 if name.startswith("context") else sums.get(name, 0))
    return Usage.model_construct(None, **sums)
