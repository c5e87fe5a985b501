from functools import partial

from pydantic import Field

from threadbox.api import paging
from threadbox.api.arguments import Arguments, Count, CursorText, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import PageCursor
from threadbox.model.record import Value
from threadbox.threads import log, thread_markdown
from threadbox.threads.lifecycle.lifecycle_views import event_view
from threadbox.threads.lifecycle.settle import conclusion_of
from threadbox.threads.load import open_thread
from threadbox.threads.posts.post_views import post_view
from threadbox.threads.thread_views import thread_view

POSTS_PER_PAGE = 200


class GetMarkdown(Arguments):
    thread_id: Id
    cursor: CursorText | None = None


class MarkdownCursor(PageCursor):
    after: Count


class Markdown(Value):
    markdown: str = Field(description="The pages, one after another, are the document.")
    next_cursor: str | None


@query("/api/threads/{thread_id}/markdown")
def get_markdown(call: Call, args: GetMarkdown) -> Markdown:
    """A thread as a Markdown document, with each post at its current revision."""
    head = open_thread(call, args.thread_id)
    after = MarkdownCursor.parse(args.cursor).after if args.cursor else 0
    posts = log.posts(head, range(after + 1, head.posts + 1))
    views, last = paging.fill(posts, partial(post_view, call), POSTS_PER_PAGE, call.room)
    parts = [thread_markdown.section(view, call.base_url) for view in views]
    if not after:
        conclusion = conclusion_of(call.tx, head)
        parts.insert(
            0, thread_markdown.opening(thread_view(call, head), event_view(call, conclusion) if conclusion else None)
        )
    return Markdown(markdown="".join(parts), next_cursor=str(MarkdownCursor(after=last.seq)) if last else None)
