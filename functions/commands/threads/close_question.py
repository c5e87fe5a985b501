from typing import Annotated, Literal

from pydantic import Field

from threadbox.api.arguments import ONE_LINE, CommandArguments, Id
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.post_arguments import QuestionKey
from threadbox.api.results import Result
from threadbox.call import Call
from threadbox.rules import limits, questions
from threadbox.threads import requests
from threadbox.threads.opening import open_post, post_keys


class CloseQuestion(CommandArguments):
    post_id: Id
    key: QuestionKey | None = Field(default=None, description="Leave out for the post's whole request.")
    reason: Annotated[str, Field(max_length=limits.ENDING_REASON), ONE_LINE] | None = None


class QuestionClosed(Result):
    post_id: str
    keys: list[str]
    state: Literal["withdrawn", "dismissed"]


@command("/api/posts/{post_id}/close-question", tool="inbox", first_reads=lambda call, args: post_keys(args.post_id))
def close_question(call: Call, args: CloseQuestion) -> QuestionClosed:
    """Withdraw your question once you no longer need the answer. Called by the person asked, it dismisses it."""
    head, post = open_post(call, args.post_id)
    state = questions.ending_by(call.caller, post)
    keys = questions.keys_to_close(post, args.key, call.now)
    for key in keys:
        requests.end_unanswered(call.tx, head, post, key, state, call.caller.participant, args.reason)
    return QuestionClosed(post_id=post.post_id, keys=[key for key in keys if key], state=state)


handler = http_handler(close_question)
