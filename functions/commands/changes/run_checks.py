from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.threads.changes import errands
from threadbox.threads.changes.change_views import ErrandResult, errand_view


class RunChecks(CommandArguments):
    thread_id: Id


@command("/api/threads/{thread_id}/checks", who="people")
def run_checks(call: Call, args: RunChecks) -> ErrandResult:
    """Have the worker run the project's check command. Its result is in get_changes."""
    return ErrandResult(errand=errand_view(errands.ask(call, args.thread_id, "checks"), call.now))


handler = http_handler(run_checks)
