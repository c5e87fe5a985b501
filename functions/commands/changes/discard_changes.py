from pydantic import Field

from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.threads.changes import errands
from threadbox.threads.changes.change_views import ErrandResult, errand_view


class DiscardChanges(CommandArguments):
    thread_id: Id
    revision: Id = Field(description="From get_changes.")


@command("/api/threads/{thread_id}/discard", who="people")
def discard_changes(call: Call, args: DiscardChanges) -> ErrandResult:
    """Have the worker take all of a thread's changes back. It keeps them under a git ref."""
    return ErrandResult(errand=errand_view(errands.ask(call, args.thread_id, "discard", args.revision), call.now))


handler = http_handler(discard_changes)
