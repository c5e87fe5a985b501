from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import NOT_BLANK, Body, CommandArguments, Id, Name
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import text
from threadbox.model.head import Head
from threadbox.outside import chat_model, setups
from threadbox.outside.chat_model import ChatModel, Unusable
from threadbox.preparation import proposal_rules
from threadbox.preparation.related_threads import related_threads
from threadbox.threads.thread_views import ThreadView, thread_view


class PrepareThread(CommandArguments):
    body: Annotated[Body, NOT_BLANK]
    project: Name | None = Field(default=None, description="Its threads are offered first.")
    group_id: Id | None = Field(default=None, description='Suggest only from this group, or from "home".')


class Prepared(Result):
    title: str
    description: str | None = None
    suggestion: ThreadView | None = Field(default=None, description="An open thread of yours, for continue_thread.")
    problem: str | None = Field(default=None, description="Set if no model helped. The title is then the first line.")


def _related(model: ChatModel, body: str, candidates: list[Head]) -> Head | None:
    try:
        return (
            proposal_rules.chosen(model.complete(*proposal_rules.matching(body, candidates)), candidates)
            if candidates
            else None
        )
    except Unusable:
        return None


@command("/api/preparations", who="people", keeps_receipt=False)
def prepare_thread(call: Call, args: PrepareThread) -> Prepared:
    """Have the model propose a title, a description and perhaps a related thread for a first message. It writes
    nothing: go on with create_topic or continue_thread."""
    plain = partial(Prepared, title=text.first_line(args.body))
    if (model := setups.load(call.tx, chat_model.SERVICE, ChatModel)) is None:
        return plain(problem="No model is set up.")
    candidates = related_threads(call, args.body, args.project, args.group_id)
    with ThreadPoolExecutor() as threads:
        matched = threads.submit(_related, model, args.body, candidates)
        try:
            title, description = proposal_rules.title_and_description(model.complete(*proposal_rules.naming(args.body)))
        except Unusable as error:
            return plain(problem=str(error))
    if title is None:
        return plain(problem="The model's answer had no title.")
    suggestion = thread_view(call, related) if (related := matched.result()) else None
    return Prepared(title=title, description=description, suggestion=suggestion)


handler = http_handler(prepare_thread)
