from typing import Annotated, Literal

from pydantic import Field

from threadbox.api.arguments import LIST, Arguments, CommandArguments, Count, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import batch_command
from threadbox.api.receipts import Request
from threadbox.api.results import Result
from threadbox.common import limits
from threadbox.model.record import Value
from threadbox.threads.lifecycle import close, lifecycle_rules
from threadbox.threads.lifecycle.batches import Turn, run_batch


class Closure(Arguments):
    thread_id: Id
    request_id: Id
    version: Count


class UndoClose(CommandArguments):
    closures: Annotated[list[Closure], Field(min_length=1, max_length=limits.BATCH), LIST]


class UndoOutcome(Value):
    thread_id: str
    outcome: Literal["restored", "skipped"]
    reason: str | None


class CloseUndone(Result):
    results: list[UndoOutcome]


@batch_command("/api/threads/undo-close", tool="full")
def undo_close(call: Call, args: UndoClose, request: Request) -> CloseUndone:
    """Reverse closes with the receipts that close_threads gave. A thread that has changed since is skipped as
    stale_receipt; restore_thread reopens it regardless."""

    def undo_one(call: Call, turn: Turn) -> str | None:
        closure = args.closures[turn.index]
        if not lifecycle_rules.can_undo(turn.head, closure.request_id, closure.version):
            return "stale_receipt"
        close.restore(call, turn.head)
        return None

    batch = run_batch(call, request, [closure.thread_id for closure in args.closures], undo_one)
    results = [
        UndoOutcome(thread_id=each.thread_id, outcome="skipped" if each.skipped else "restored", reason=each.skipped)
        for each in batch.outcomes
    ]
    return CloseUndone(results=results, replayed=batch.replayed)


handler = http_handler(undo_close)
