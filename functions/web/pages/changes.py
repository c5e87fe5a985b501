"""All that a thread has changed, with what can be done about it."""

from typing import Any

from queries.changes.get_changes import get_changes
from queries.threads.get_discussion import get_discussion
from queries.threads.list_posts import list_posts
from threadbox.api.http import Response
from threadbox.common import limits
from threadbox.common.errors import not_found
from threadbox.files.load_file import open_file
from web.pages.attachment import text_of
from web.pages.thread import may_write
from web.pages.visit import Visit
from web.review import shown_files


def _state(visit: Visit, thread_id: str) -> dict[str, Any]:
    discussion = visit.ask(get_discussion, thread_id=thread_id)
    if (changes := visit.ask(get_changes, thread_id=thread_id).changes) is None:
        raise not_found("changes", words="This thread has no changes.")
    return {**dict(discussion), "changes": changes, "may_act": changes.is_yours and may_write(visit, discussion.thread)}


def state(visit: Visit, thread_id: str) -> Response:
    return visit.render("changes/state.html", **_state(visit, thread_id))


def fragment(visit: Visit, thread_id: str) -> Response:
    changes = (values := _state(visit, thread_id))["changes"]
    text = text_of(open_file(visit.call, changes.file_id)) if changes.file_id else None
    posts = visit.ask(list_posts, thread_id=thread_id, order="newest", limit=limits.PAGE).items
    ended = (post for post in reversed(posts) if post.outcome and not post.outcome.delegated)
    return visit.render(
        "changes/changes.html",
        **values,
        files=shown_files.of_diff(text) if text else [],
        listed={each.path: each for each in changes.files},
        rounds=[(post, each) for post in ended for each in post.attachments if each.is_a_diff and not each.deleted],
    )
