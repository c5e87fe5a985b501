from threadbox.access import permissions
from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.threads.changes import errand_rules, errands
from threadbox.threads.changes.change_records import ThreadChanges
from threadbox.threads.changes.change_views import ErrandResult, errand_view


class CancelErrand(CommandArguments):
    errand_id: Id


@command("/api/errands/{errand_id}/cancel", who="people")
def cancel_errand(call: Call, args: CancelErrand) -> ErrandResult:
    """Call off an errand, unless its worker has begun to change things. It is harmless for one that has ended."""
    head, errand = errands.open_errand(call, args.errand_id)
    permissions.require_may_ask_errands(call.caller, call.tx.expect(ThreadChanges.at(head.thread_id)).person_id)
    if errand.is_pending:
        errand_rules.require_cancellable(errand)
        errands.end(call.tx, head, errand, failed=True, reason=errand_rules.CANCELLED)
    return ErrandResult(errand=errand_view(errand, call.now))


handler = http_handler(cancel_errand)
