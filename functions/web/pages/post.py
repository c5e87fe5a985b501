"""A post on its own, its history, and its editor."""

from typing import Annotated, Any

from pydantic import Field

from queries.discussions.list_revisions import list_revisions
from queries.files.get_file import get_file
from queries.threads.get_discussion import get_discussion
from queries.threads.get_post import get_post
from threadbox.api.arguments import Arguments, Body
from threadbox.api.http import Response
from threadbox.common import limits
from threadbox.common.errors import not_found
from threadbox.model.accounts import Participant
from threadbox.model.files import Attachment
from web.pages.visit import Visit
from web.rendering import redirect


def _post(visit: Visit, post_id: str) -> dict[str, Any]:
    post = visit.ask(get_post, post_id=post_id).post
    return {"post": post, "thread": visit.ask(get_discussion, thread_id=post.thread_id).thread}


def alone(visit: Visit, post_id: str) -> Response:
    return visit.render("post/alone.html", **visit.frame(), **_post(visit, post_id))


def history(visit: Visit, post_id: str) -> Response:
    frame, revisions = visit.frame(), visit.every(list_revisions, post_id=post_id)
    by_id = {each.revision_id: each for each in revisions}
    after = by_id.get(visit.text("after"), revisions[-1])
    before = by_id.get(visit.text("before"), revisions[max(0, revisions.index(after) - 1)])
    mode = visit.one_of("mode", "unified", "split", "full")
    return visit.render(
        "post/history.html",
        **frame,
        **_post(visit, post_id),
        revisions=revisions,
        before=before,
        after=after,
        mode=mode,
    )


def editor(visit: Visit, post_id: str) -> Response:
    return visit.render("post/editor.html", **_post(visit, post_id))


class _Edited(Arguments):
    body: Body = ""
    mentions: Annotated[list[Participant], Field(max_length=limits.MENTIONS)] = []
    attachments: Annotated[list[Attachment], Field(max_length=limits.FILES)] = []


def preview(visit: Visit, post_id: str) -> Response:
    before = visit.ask(get_post, post_id=post_id).post
    return visit.render(
        "post/preview.html", before=before, after=before.model_copy(update=dict(_Edited.read(visit.query)))
    )


def file(visit: Visit, file_id: str) -> Response:
    """A lasting address for a file, which leads to a signed URL that does not last."""
    if (url := visit.ask(get_file, file_id=file_id, with_text=False).download_url) is None:
        raise not_found("file")
    return redirect(url, cache_control="private, max-age=300")
