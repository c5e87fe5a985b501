from pydantic import Field

from threadbox.api.arguments import Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.preparation import proposal_rules
from threadbox.threads.load import open_thread
from threadbox.threads.posts.append import append_post, posting_keys, require_postable
from threadbox.threads.posts.post_arguments import PostArguments
from threadbox.threads.posts.post_views import post_view
from threadbox.threads.signals.push_status import notification_of
from threadbox.threads.thread_results import PostResult


class ContinueThread(PostArguments):
    thread_id: Id
    context_id: Id | None = None
    assignee: Id | None = Field(default=None, description="An agent's id. It counts only if the thread has none.")


@command(
    "/api/threads/{thread_id}/continue", who="people", first_reads=lambda call, args: posting_keys(call, args.thread_id)
)
def continue_thread(call: Call, args: ContinueThread) -> PostResult:
    """Add a first message to a thread of yours instead of starting one. Unlike create_post, it never reopens."""
    head = open_thread(call, args.thread_id)
    content = args.content(context_id=args.context_id, assignee_id=None if head.work.assignee else args.assignee)
    require_postable(call, head)
    proposal_rules.require_may_continue(call.caller, head)
    post = append_post(call, head, content, keep_draft=True)
    return PostResult(post=post_view(call, post), notification=notification_of(call, head, post))


handler = http_handler(continue_thread)
