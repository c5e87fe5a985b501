from pydantic import Field

from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.threads.changes import errands
from threadbox.threads.changes.change_views import ErrandResult, errand_view


class UndoRound(CommandArguments):
    thread_id: Id
    revision: Id = Field(description="From get_changes.")


@command("/api/threads/{thread_id}/undo-round", who="people")
def undo_round(call: Call, args: UndoRound) -> ErrandResult:
    """Have the worker take back the last round's files and conversation."""
    return ErrandResult(errand=errand_view(errands.ask(call, args.thread_id, "undo", args.revision), call.now))


handler = http_handler(undo_round)
