from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import CommandArguments, Count, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.common import limits
from threadbox.threads.lifecycle import lifecycle_rules, settle
from threadbox.threads.load import open_thread
from threadbox.threads.posts.append import require_postable
from threadbox.threads.thread_results import ThreadResult
from threadbox.threads.thread_views import thread_view


class ReopenDiscussion(CommandArguments):
    thread_id: Id
    reason: Annotated[str, Field(max_length=limits.CONCLUSION)] | None = None
    expected_lifecycle_version: Count | None = Field(default=None, description="The thread's lifecycle_version.")


@command("/api/threads/{thread_id}/reopen", tool="full")
def reopen_discussion(call: Call, args: ReopenDiscussion) -> ThreadResult:
    """Reopen a settled thread when its conclusion no longer holds, and say why. Only its owner, a person, can settle
    it again. For a closed thread, use restore_thread."""
    head = open_thread(call, args.thread_id)
    require_postable(call, head)
    lifecycle_rules.require_settled(head, True, args.expected_lifecycle_version)
    settle.reopen(call, head, args.reason)
    return ThreadResult(thread=thread_view(call, head))


handler = http_handler(reopen_discussion)
