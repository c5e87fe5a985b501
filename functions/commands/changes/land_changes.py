from typing import Annotated, Literal

from pydantic import Field

from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.common import limits
from threadbox.threads.changes import errands
from threadbox.threads.changes.change_views import ErrandResult, errand_view


class LandChanges(CommandArguments):
    thread_id: Id
    revision: Id = Field(description="From get_changes.")
    how: Literal["merge", "pull_request"] = "merge"
    message: Annotated[str, Field(max_length=limits.COMMIT_MESSAGE)] | None = Field(
        default=None, description="The commit's. Default: the thread's title."
    )


@command("/api/threads/{thread_id}/land", who="people")
def land_changes(call: Call, args: LandChanges) -> ErrandResult:
    """Have the worker make one commit of a thread's changes, and put it on the base branch or in a pull request."""
    return ErrandResult(
        errand=errand_view(errands.ask(call, args.thread_id, args.how, args.revision, message=args.message), call.now)
    )


handler = http_handler(land_changes)
