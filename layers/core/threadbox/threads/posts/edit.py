"""Editing a post, and reading what it used to say."""

from collections.abc import Iterator
from dataclasses import dataclass

from threadbox.access import permissions
from threadbox.api.call import Call
from threadbox.common import limits, sizes
from threadbox.common.errors import invalid
from threadbox.files.load_file import attach
from threadbox.model.activity import Edit, Edited, Post, Revision
from threadbox.model.head import Head
from threadbox.model.record import Key
from threadbox.store import ranges
from threadbox.store.transaction import Conflict
from threadbox.threads import log
from threadbox.threads.mentions.mention import Named, mention
from threadbox.threads.posts import revision_rules
from threadbox.threads.posts.append import require_postable, set_previews
from threadbox.threads.questions import question_rules, requests
from threadbox.threads.signals.current_signals import note_signals
from threadbox.threads.work import queue_rules


@dataclass(frozen=True)
class Rewording:
    """What is None stays."""

    body: str
    attachment_ids: list[str] | None
    mentions: list[Named] | None
    needs_human_input: bool | None


def edit(call: Call, head: Head, post: Post, new: Rewording) -> None:
    """The post's item always holds the current revision, so reading a thread costs the same after edits."""
    require_postable(call, head)
    if post.is_input or any(each.starts_work_for for each in post.questions):
        permissions.require_may_start_work(call.caller, "post_id")
    replaced = revision_rules.current(post)
    call.tx.put(replaced)
    head.title = revision_rules.title_after_edit(head, post, new.body)
    post.body = new.body
    if new.attachment_ids is not None:
        post.attachments = attach(call, head, post.seq, new.attachment_ids, kept=post.attachments)
    if new.mentions is not None:
        post.mentions = mention(call, head, new.mentions, kept=post.mentions)
    if not (post.body.strip() or post.attachments or post.questions or post.answers or post.comments):
        raise invalid("body", "a post needs text or files.")
    question_rules.require_may_ask(call.caller, "needs_human_input" if new.needs_human_input else None)
    requests.set_flag(call.tx, head, post, new.needs_human_input)

    if queue_rules.was_claimed(head.work, post) and (post.body, post.attachments) != (
        replaced.body,
        replaced.attachments,
    ):
        post.edited_after_claim, head.work = True, queue_rules.after_editing(head.work, post)

    unmentioned = {each.id for each in replaced.mentions} - {each.id for each in post.mentions}
    activity = log.append(
        call.tx, head, Edit, call.caller.participant, post_seq=post.seq, unmentioned=sorted(unmentioned)
    )
    post.edited = Edited(number=activity.number, at=activity.created_at)
    sizes.require_fits([post], limits.POST_BYTES, "body", "Split it into several posts.")
    call.tx.put(post)
    note_signals(head, post)
    head.version += 1
    if head.last_post and head.last_post.seq == post.seq:
        set_previews(head.last_post, post)


def revisions_after(post: Post, number: int, page_size: int) -> Iterator[Revision]:
    if post.edited and number + 1 < post.revision:
        yield from ranges.between(_key(post, number + 1), _key(post, post.revision - 1), page_size=page_size)
    if number < post.revision:
        yield revision_rules.current(post)


def revision_at(post: Post, number: int) -> Revision | None:
    """The one that was current after an activity."""
    if post.revision <= number:
        return revision_rules.current(post)
    return next(ranges.between(_key(post, 0), _key(post, number), reverse=True, page_size=1), None)


def as_it_stood(post: Post, number: int) -> Post:
    if (revision := revision_at(post, number)) is None:
        raise Conflict
    return revision_rules.as_it_stood(post, revision, number)


def _key(post: Post, number: int) -> Key[Revision]:
    return Revision.at(post.thread_id, post.seq, number)
