from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.common import limits
from threadbox.threads.changes import errands
from threadbox.threads.changes.change_views import ErrandResult, errand_view


class FetchFile(CommandArguments):
    thread_id: Id
    path: Annotated[str, Field(min_length=1, max_length=limits.FOLDER)] = Field(
        description="From the repository's root."
    )


@command("/api/threads/{thread_id}/fetch-file", who="people")
def fetch_file(call: Call, args: FetchFile) -> ErrandResult:
    """Have the worker send a whole file, as it is in the thread's changes. The errand then has its file_id."""
    return ErrandResult(errand=errand_view(errands.ask(call, args.thread_id, "fetch_file", path=args.path), call.now))


handler = http_handler(fetch_file)
