from datetime import timedelta

from pydantic import Field

from threadbox.api.arguments import CommandArguments, Id, LeaseSeconds
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.common.errors import Refusal
from threadbox.threads.changes import errands
from threadbox.threads.changes.change_records import ThreadChanges
from threadbox.threads.changes.change_views import ErrandResult, errand_view


class ErrandHeld(ErrandResult):
    message: str | None
    path: str | None
    shown_file_id: str | None = Field(description="The diff that the person was shown.")


class HoldErrand(CommandArguments):
    errand_id: Id
    lease_seconds: LeaseSeconds = 60
    commit: bool = Field(default=False, description="You are about to change things, so it can no longer be cancelled.")


@command("/api/errands/{errand_id}/hold", who="agents", keeps_receipt=False, during_moves=True)
def hold_errand(call: Call, args: HoldErrand) -> ErrandHeld:
    """Take up an errand from list_work, or renew its lease. round_over means that it has ended: do no more of it."""
    head, errand = errands.open_errand(call, args.errand_id)
    if not errand.is_pending:
        raise Refusal("round_over", "That errand has ended or been cancelled. Do no more of it.", "errand_id")
    before = errand_view(errand, call.now)
    errand.status, errand.lease_until = "running", call.now + timedelta(seconds=args.lease_seconds)
    errand.is_committed |= args.commit
    call.tx.put(errand)
    if (view := errand_view(errand, call.now)) != before:
        errands.announce(call.tx, head, call.tx.expect(ThreadChanges.at(head.thread_id)))
    return ErrandHeld(errand=view, message=errand.message, path=errand.path, shown_file_id=errand.shown_file_id)


handler = http_handler(hold_errand)
