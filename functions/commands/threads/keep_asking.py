from pydantic import Field

from threadbox.access import permissions
from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.model.questions import Answer
from threadbox.threads.load import open_post, post_keys
from threadbox.threads.questions import question_leases
from threadbox.threads.questions.question_views import QuestionView, question_views
from threadbox.threads.work import rounds


class KeepAsking(CommandArguments):
    post_id: Id
    peek: bool = Field(
        default=False, description="Do not show the answers as received yet. Call again once the agent has them."
    )


class StillAsking(Result):
    questions: list[QuestionView]
    answers: list[Answer]
    closed: bool = Field(description="The thread is closed or archived, so its person no longer sees these.")
    unread_reply: bool = Field(
        description="Once there is an answer: your person also wrote something that you have not read."
    )


@command(
    "/api/posts/{post_id}/keep-asking",
    who="agents",
    first_reads=lambda call, args: post_keys(args.post_id),
    keeps_receipt=False,
    during_moves=True,
)
def keep_asking(call: Call, args: KeepAsking) -> StillAsking:
    """Renew the leases of the questions in your post, and collect their answers. Call it until none is open."""
    head, post = open_post(call, args.post_id)
    permissions.require_may_keep_asking(call.caller, post)
    if args.peek and (round_id := next(filter(None, (each.round_id for each in post.questions)), None)):
        # An answer that was given before a Cancel must start nothing after it.
        rounds.open_round(call, round_id)
    question_leases.renew(call.tx, post)
    answers, unread_reply = question_leases.collect(call, head, post, peek=args.peek)
    closed = head.close is not None or head.archived
    return StillAsking(closed=closed, questions=question_views(post), answers=answers, unread_reply=unread_reply)


handler = http_handler(keep_asking)
