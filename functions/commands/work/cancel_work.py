from threadbox.access import permissions
from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.threads.load import open_thread
from threadbox.threads.thread_results import ThreadResult
from threadbox.threads.thread_views import thread_view
from threadbox.threads.work import rounds


class CancelWork(CommandArguments):
    thread_id: Id


@command("/api/threads/{thread_id}/cancel", tool="full", destructive=True)
def cancel_work(call: Call, args: CancelWork) -> ThreadResult:
    """End a thread's running round and empty its queue. Those posts get cancelled_by. Delegated work goes on.
    After a failed round, it dismisses the failure."""
    head = open_thread(call, args.thread_id)
    permissions.require_write(call.caller, head.scope_id)
    rounds.cancel(call.tx, head, call.caller.participant)
    return ThreadResult(thread=thread_view(call, head))


handler = http_handler(cancel_work)
