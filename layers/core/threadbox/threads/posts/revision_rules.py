"""Editing a post."""

from threadbox.access import permissions
from threadbox.common import text
from threadbox.common.errors import Refusal
from threadbox.model.accounts import Caller
from threadbox.model.activity import Edited, Post, Revision
from threadbox.model.head import Head


def require_may_edit(caller: Caller, post: Post, expected_revision_id: str) -> None:
    permissions.require_may_edit(caller, post)
    if expected_revision_id != post.revision_id:
        words = "The post has been edited since. Read it again."
        raise Refusal("revision_conflict", words, "expected_revision_id", advice="Edit from its current_revision_id.")


def title_after_edit(head: Head, post: Post, body: str) -> str:
    """A title that is the first post's first line follows it. One that somebody chose stays."""
    follows = post.seq == 1 and not head.renamed and post.body.strip() and head.title == text.first_line(post.body)
    return text.first_line(body) if follows and body.strip() else head.title


def current(post: Post) -> Revision:
    return Revision(
        thread_id=post.thread_id,
        seq=post.seq,
        number=post.revision,
        created_at=post.edited.at if post.edited else post.created_at,
        body=post.body,
        attachments=post.attachments,
        mentions=post.mentions,
        needs_human_input=post.needs_human_input,
    )


def as_it_stood(post: Post, revision: Revision, number: int) -> Post:
    """After activity `number`, at which `revision` was the current one."""
    words = {name: getattr(revision, name) for name in ("body", "attachments", "mentions", "needs_human_input")}
    edited = None if revision.number == post.number else Edited(number=revision.number, at=revision.created_at)
    endings = {key: ending for key, ending in post.endings.items() if ending.number <= number}
    cancellation = post.cancellation if post.cancellation and post.cancellation.after < number else None
    return post.model_copy(update={**words, "edited": edited, "endings": endings, "cancellation": cancellation})
