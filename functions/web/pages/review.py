"""Approvals, each with its whole action, to be read and decided together."""

import json
from collections.abc import Iterator
from typing import Annotated, NamedTuple

from pydantic import Field

from queries.inbox.get_draft import get_draft
from queries.threads.get_discussion import get_discussion
from queries.threads.get_post import get_post
from threadbox.api.arguments import Arguments, Id
from threadbox.api.http import Response
from threadbox.common import limits
from threadbox.common.sizes import weight
from threadbox.threads.posts.post_views import PostView
from threadbox.threads.questions.question_arguments import QuestionKey
from threadbox.threads.questions.question_views import QuestionView
from threadbox.threads.thread_views import ThreadView
from web.pages.visit import Visit


class _Wanted(Arguments):
    """Those that wait in some threads, or one in any state."""

    thread_ids: Annotated[list[Id], Field(max_length=limits.BATCH)] = []
    post_id: Id | None = None
    key: QuestionKey | None = None


class Approval(NamedTuple):
    thread: ThreadView
    post: PostView
    question: QuestionView


def fragment(visit: Visit) -> Response:
    shown: list[Approval] = []
    room, left_out = limits.ACTIONS_BYTES, False
    for approval in _approvals(visit, _Wanted.read(visit.query)):
        load_input(visit, approval.question)
        room -= weight(approval.question)
        if left_out := bool(shown) and room < 0:
            break
        shown.append(approval)
    drafts = {
        thread_id: visit.ask(get_draft, thread_id=thread_id).model_dump(mode="json")
        for thread_id in {each.thread.thread_id for each in shown}
    }
    return visit.render("approvals/review.html", approvals=shown, drafts=drafts, left_out=left_out)


def _approvals(visit: Visit, wanted: _Wanted) -> Iterator[Approval]:
    if wanted.post_id:
        post = visit.ask(get_post, post_id=wanted.post_id).post
        thread = visit.ask(get_discussion, thread_id=post.thread_id).thread
        yield from (Approval(thread, post, each) for each in post.questions if each.action and each.key == wanted.key)
    for thread_id in wanted.thread_ids:
        discussion = visit.ask(get_discussion, thread_id=thread_id)
        for post in (visit.ask(get_post, post_id=post_id).post for post_id in discussion.requests):
            waiting = (each for each in post.questions if each.action and each.state == "open")
            yield from (Approval(discussion.thread, post, each) for each in waiting)


def load_input(visit: Visit, question: QuestionView) -> None:
    if question.action is None or question.action.input is not None:
        return
    text = ""
    while part := visit.ask(get_post, post_id=question.post_id, action_of=question.key, offset=len(text)).action_input:
        text += part.json_text
        if part.next_offset is None:
            break
    question.action = question.action.model_copy(update={"input": json.loads(text)})
