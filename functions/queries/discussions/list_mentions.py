from datetime import datetime
from functools import partial

from threadbox.api import paging
from threadbox.api.arguments import PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.catalog.catalog_rules import Archived, Filter
from threadbox.common import ids
from threadbox.model.accounts import Participant
from threadbox.model.head import Head
from threadbox.model.record import Value
from threadbox.model.seen import Mark
from threadbox.store import ranges
from threadbox.threads.load import open_post, open_thread, reaches
from threadbox.threads.mentions.mention_records import Mention
from threadbox.threads.posts.append import preview_of
from threadbox.threads.posts.post_views import current_name, post_url, readable_part
from threadbox.threads.read_state.seen_sets import SeenSet


class ListMentions(PageArguments):
    unseen_only: bool = False
    archived: Archived = "exclude"


class MentionView(Value):
    thread_id: str
    post_id: str
    title: str
    author: Participant
    preview: str
    activity_id: str
    seen: bool
    created_at: datetime
    url: str


def _is_seen(call: Call, mention: Mention) -> bool:
    return SeenSet(call.tx, mention.thread_id, call.caller.id).has(Mark(mention.seq, mention.since))


def _view(call: Call, mention: Mention) -> MentionView:
    head, post = open_post(call, ids.post_id(mention.thread_id, mention.seq))
    return MentionView(
        thread_id=head.thread_id,
        post_id=post.post_id,
        title=head.title,
        author=current_name(call, post.author),
        preview=preview_of(readable_part(call, post)),
        activity_id=post.revision_id,
        seen=_is_seen(call, mention),
        created_at=post.created_at,
        url=post_url(call, post),
    )


@query("/api/mentions", tool="full")
def list_mentions(call: Call, args: ListMentions) -> Page[MentionView]:
    """The posts that mention you, the latest first. Once you have dealt with one, pass its activity_id to mark_seen."""

    def wanted(mention: Mention) -> bool:
        if not reaches(call, mention.thread_id, mention.scope_id):
            return False
        seen = SeenSet(call.tx, mention.thread_id, call.caller.id)
        call.tx.prefetch(Head.at(mention.thread_id), *seen.keys([Mark(mention.seq, mention.since)]))
        shown = Filter(archived=args.archived).takes(open_thread(call, mention.thread_id))
        return shown and not (args.unseen_only and _is_seen(call, mention))

    name = Mention.list_name(call.caller.id)
    mentions = ranges.listed(Mention, name, after=paging.after(args.cursor), page_size=args.limit + 1)
    return paging.page(filter(wanted, mentions), partial(_view, call), args.limit, call.room)
