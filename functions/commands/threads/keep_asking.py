from pydantic import Field

from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.post_views import QuestionView, question_views
from threadbox.api.results import Result
from threadbox.call import Call
from threadbox.model.questions import Answer
from threadbox.rules import questions
from threadbox.threads import question_leases
from threadbox.threads.opening import open_post, post_keys


class KeepAsking(CommandArguments):
    post_id: Id


class StillAsking(Result):
    questions: list[QuestionView]
    answers: list[Answer]
    unread_reply: bool = Field(
        description="Once there is an answer: your person also wrote something that you have not read."
    )


@command(
    "/api/posts/{post_id}/keep-asking",
    who="agents",
    first_reads=lambda call, args: post_keys(args.post_id),
    keeps_receipt=False,
)
def keep_asking(call: Call, args: KeepAsking) -> StillAsking:
    """Renew the leases of the questions in your post, and collect their answers. Call it until none is open."""
    head, post = open_post(call, args.post_id)
    questions.require_asker(call.caller, post)
    question_leases.renew(call.tx, post)
    answers, unread_reply = question_leases.collect(call, head, post)
    return StillAsking(questions=question_views(post), answers=answers, unread_reply=unread_reply)


handler = http_handler(keep_asking)
