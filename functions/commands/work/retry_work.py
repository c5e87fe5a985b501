from pydantic import Field

from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.threads.load import open_thread
from threadbox.threads.posts.append import require_postable
from threadbox.threads.thread_results import ThreadResult
from threadbox.threads.thread_views import thread_view
from threadbox.threads.work import rounds


class RetryWork(CommandArguments):
    thread_id: Id
    interrupt: bool = Field(
        default=False, description="If the running round's input has been edited, end the round and queue that again."
    )
    at_reset: bool = Field(
        default=False, description="If it failed at a usage limit, wait until that resets. cancel_work calls this off."
    )


@command("/api/threads/{thread_id}/retry")
def retry_work(call: Call, args: RetryWork) -> ThreadResult:
    """Queue the input of a thread's last round again, if that round failed or was cancelled."""
    head = open_thread(call, args.thread_id)
    require_postable(call, head)
    rounds.retry(call, head, interrupt=args.interrupt, at_reset=args.at_reset)
    return ThreadResult(thread=thread_view(call, head))


handler = http_handler(retry_work)
