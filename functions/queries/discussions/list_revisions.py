from functools import partial

from threadbox.api import paging
from threadbox.api.arguments import Count, Id, PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page, PageCursor
from threadbox.threads.load import open_post
from threadbox.threads.posts.edit import revisions_after
from threadbox.threads.posts.revision_views import RevisionView, revision_view


class ListRevisions(PageArguments):
    post_id: Id


class RevisionsCursor(PageCursor):
    after: Count


@query("/api/posts/{post_id}/revisions", tool="full")
def list_revisions(call: Call, args: ListRevisions) -> Page[RevisionView]:
    """Everything that a post has said, the oldest first."""
    _, post = open_post(call, args.post_id)
    revisions = revisions_after(post, RevisionsCursor.parse(args.cursor).after if args.cursor else 0, args.limit + 1)
    items, last = paging.fill(revisions, partial(revision_view, call), args.limit, call.room)
    return Page(items=items, next_cursor=str(RevisionsCursor(after=last.number)) if last else None)
