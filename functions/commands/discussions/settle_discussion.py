from typing import Annotated

from pydantic import Field

from threadbox.access import permissions
from threadbox.api.arguments import NOT_BLANK, CommandArguments, Count, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.common import limits
from threadbox.threads.lifecycle import lifecycle_rules, settle
from threadbox.threads.load import open_thread
from threadbox.threads.posts.append import require_postable
from threadbox.threads.thread_results import ThreadResult
from threadbox.threads.thread_views import thread_view


class SettleDiscussion(CommandArguments):
    thread_id: Id
    conclusion: Annotated[str, Field(max_length=limits.CONCLUSION), NOT_BLANK]
    expected_lifecycle_version: Count | None = None


@command("/api/threads/{thread_id}/settle", who="people")
def settle_discussion(call: Call, args: SettleDiscussion) -> ThreadResult:
    """Record the conclusion of a thread that you own. Its open requests are dismissed. Posts do not reopen it."""
    head = open_thread(call, args.thread_id)
    require_postable(call, head)
    permissions.require_owner(call.caller, head)
    lifecycle_rules.require_settled(head, False, args.expected_lifecycle_version)
    settle.settle(call, head, args.conclusion)
    return ThreadResult(thread=thread_view(call, head))


handler = http_handler(settle_discussion)
