"""Running a command once for its request id."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self, TypeVar

from threadbox.access import permissions
from threadbox.api.arguments import CommandArguments
from threadbox.api.call import Call
from threadbox.api.receipt_records import Receipt
from threadbox.api.results import Result
from threadbox.common import ids
from threadbox.common.errors import Refusal, not_found
from threadbox.model.record import Key, Record

R = TypeVar("R", bound=Result)


@dataclass(frozen=True)
class Request:
    request_id: str
    receipt_id: str
    fingerprint: str

    @classmethod
    def of(cls, call: Call, operation: str, arguments: CommandArguments, request_id: str) -> Self:
        return cls(
            request_id, arguments.receipt_id(call.caller, request_id), ids.digest(operation, arguments.payload())
        )

    def receipt(self, call: Call) -> Receipt | None:
        receipt = call.tx.get(Receipt.at(self.receipt_id))
        if receipt and receipt.fingerprint != self.fingerprint:
            words = "An earlier try of this has arrived, and it said something else. Check it before you send again."
            reused = "That request_id was already used for something else. Use a new one for a new action."
            raise Refusal("request_id_reused", words, "request_id", for_programs=reused)
        return receipt


def run_once(
    call: Call,
    request: Request,
    result_type: type[R],
    step: Callable[[Call], R],
    first_reads: Callable[[Call], Iterable[Key[Record]]],
    *,
    last_try: bool,
) -> R:
    """The receipt is put as new in the step's own transaction, so the effect and the receipt exist together."""

    def replay(call: Call) -> R | None:
        if (receipt := request.receipt(call)) is None:
            return None
        if not all(permissions.can_read(call.caller, scope_id) for scope_id in receipt.scope_ids):
            raise not_found("thread", "request_id")
        return result_type.from_receipt(call, receipt.result | {"replayed": True})

    def attempt(call: Call) -> R:
        call.tx.prefetch(Receipt.at(request.receipt_id), *first_reads(call))
        if replayed := replay(call):
            return replayed
        result = step(call)
        if result.found_nothing and not last_try:
            return result
        call.tx.put(
            Receipt(
                receipt_id=request.receipt_id,
                fingerprint=request.fingerprint,
                scope_ids=sorted(call.scopes_used),
                result=result.for_receipt(),
            )
        )
        return result

    try:
        return call.transact(attempt)
    except Refusal:
        # The first call may have committed since the receipt was read, and be the very cause of this refusal.
        if replayed := call.transact(replay):
            return replayed
        raise
