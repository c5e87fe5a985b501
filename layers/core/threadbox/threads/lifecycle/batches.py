"""Running a command over many threads, each by itself and each once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from threadbox.access import permissions
from threadbox.api.call import Call
from threadbox.api.receipt_records import BatchOutcome, Receipt
from threadbox.api.receipts import Request
from threadbox.model.head import Head
from threadbox.threads.load import find_thread


@dataclass(frozen=True)
class Turn:
    """One thread's turn in a batch."""

    index: int
    head: Head
    request_id: str
    changed: bool
    """The batch was cut off and is being resumed, and the thread has changed since it began."""


@dataclass(frozen=True)
class Batch:
    request_id: str
    outcomes: list[BatchOutcome]
    replayed: bool


Step = Callable[[Call, Turn], str | None]
"""Changes one thread, or returns the reason to skip it."""


def run_batch(call: Call, request: Request, thread_ids: list[str], step: Step) -> Batch:
    """The receipt comes first, so the id is spent even if the batch is cut off. A retry finishes it."""
    receipt = call.transact(partial(_begin, request, thread_ids))
    resumed = receipt.rev > 0

    def take_turn(index: int, thread_id: str, call: Call) -> BatchOutcome:
        call.tx.prefetch(BatchOutcome.at(request.receipt_id, index), Head.at(thread_id))
        head = find_thread(call, thread_id)
        outcome = BatchOutcome(receipt_id=request.receipt_id, index=index, thread_id=thread_id, skipped="not_found")
        if recorded := call.tx.get(BatchOutcome.at(request.receipt_id, index)):
            return recorded if head else outcome
        if head and not permissions.can_write(call.caller, head.scope_id):
            outcome.skipped = "forbidden"
        elif head:
            changed = resumed and receipt.versions.get(thread_id) != head.version
            outcome.skipped = step(call, Turn(index, head, request.request_id, changed))
            outcome.version = head.version
        call.tx.put(outcome)
        return outcome

    outcomes = [call.transact(partial(take_turn, index, thread_id)) for index, thread_id in enumerate(thread_ids)]
    return Batch(request.request_id, outcomes, resumed)


def _begin(request: Request, thread_ids: list[str], call: Call) -> Receipt:
    call.tx.prefetch(Receipt.at(request.receipt_id), *map(Head.at, thread_ids))
    if receipt := request.receipt(call):
        return receipt
    heads = filter(None, (find_thread(call, thread_id) for thread_id in thread_ids))
    versions = {head.thread_id: head.version for head in heads}
    receipt = Receipt(receipt_id=request.receipt_id, fingerprint=request.fingerprint, versions=versions)
    call.tx.put(receipt)
    return receipt
