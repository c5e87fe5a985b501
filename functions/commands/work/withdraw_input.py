from threadbox.access import permissions
from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.threads.load import open_post
from threadbox.threads.posts.append import require_postable
from threadbox.threads.thread_results import ThreadResult
from threadbox.threads.thread_views import thread_view
from threadbox.threads.work import steering


class WithdrawInput(CommandArguments):
    post_id: Id


@command("/api/posts/{post_id}/withdraw", who="people")
def withdraw_input(call: Call, args: WithdrawInput) -> ThreadResult:
    """Take a post of yours out of its thread's queue. version_conflict means that a round already has it."""
    head, post = open_post(call, args.post_id)
    require_postable(call, head)
    permissions.require_may_withdraw(call.caller, post)
    steering.withdraw(call, head, post)
    return ThreadResult(thread=thread_view(call, head))


handler = http_handler(withdraw_input)
