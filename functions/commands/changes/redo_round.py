from pydantic import Field

from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.threads.changes import errands
from threadbox.threads.changes.change_views import ErrandResult, errand_view


class RedoRound(CommandArguments):
    thread_id: Id
    revision: Id = Field(description="From get_changes.")


@command("/api/threads/{thread_id}/redo-round", who="people")
def redo_round(call: Call, args: RedoRound) -> ErrandResult:
    """Have the worker bring back the round that was undone last."""
    return ErrandResult(errand=errand_view(errands.ask(call, args.thread_id, "redo", args.revision), call.now))


handler = http_handler(redo_round)
