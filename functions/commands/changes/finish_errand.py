from typing import Annotated

from pydantic import Field

from threadbox.access import permissions
from threadbox.api.arguments import LIST, Body, CommandArguments, FilePath, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.common import limits
from threadbox.files.load_file import open_file
from threadbox.threads.changes import errands
from threadbox.threads.changes.change_views import ErrandResult, errand_view
from threadbox.threads.posts.append import put_post


class FinishErrand(CommandArguments):
    errand_id: Id
    failed: bool = False
    body: Body = Field(default="", description="Posted in the thread, if there is any.")
    reason: Annotated[str, Field(max_length=limits.OUTPUT + limits.NOTE)] | None = Field(
        default=None, description="Only for people. Default: body."
    )
    conflicts: Annotated[list[FilePath], Field(max_length=limits.STEPS), LIST] = []
    file_id: Id | None = None


@command("/api/errands/{errand_id}/finish", who="agents", keeps_receipt=False, during_moves=True)
def finish_errand(call: Call, args: FinishErrand) -> ErrandResult:
    """Say how an errand ended. It changes nothing for one that has ended already."""
    head, errand = errands.open_errand(call, args.errand_id)
    if errand.is_pending:
        errand.conflicts = args.conflicts
        errand.file_id = open_file(call, args.file_id).file_id if args.file_id else None
        errands.end(call.tx, head, errand, failed=args.failed, reason=args.reason or args.body or None)
        if args.body.strip() and permissions.can_write(call.caller, head.scope_id) and not head.archived:
            by, person_id = call.caller.participant, call.caller.person.person_id
            put_post(call.tx, head, by, body=args.body, person_id=person_id, ends_errand=True)
    return ErrandResult(errand=errand_view(errand, call.now))


handler = http_handler(finish_errand)
