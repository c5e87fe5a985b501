from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from threadbox.api import paging
from threadbox.api.arguments import Count, Id, PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page, PageCursor
from threadbox.common import ids
from threadbox.common.errors import bad_cursor, not_found
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.threads import log
from threadbox.threads.load import open_thread
from threadbox.threads.posts.post_views import PostView, view_with_seen

Order = Literal["oldest", "newest"]
PostRef = Annotated[Id, BeforeValidator(lambda value: str(value) if type(value) is int else value)]


class ListPosts(PageArguments):
    thread_id: Id
    order: Order = "oldest"
    from_: PostRef | None = Field(default=None, alias="from", description="The oldest post wanted: its id or seq.")
    through: PostRef | None = Field(default=None, description="The newest post wanted.")
    around: PostRef | None = Field(default=None, description="Centre the page on this post.")


class PostsCursor(PageCursor):
    order: Order
    beyond: Count
    backwards: bool = False
    low: Count = 1
    high: Count | None = None


class Posts(Page[PostView]):
    previous_cursor: str | None = Field(description="Leads to the posts before this page, in the same order.")


def _seq(head: Head, reference: str, field: str) -> int:
    place = ids.parse_post_id(ids.post_id(head.thread_id, int(reference)) if reference.isdecimal() else reference)
    if place is None or place[0] != head.thread_id or place[1] > head.posts:
        raise not_found("post in this thread", field)
    return place[1]


def _bounds(head: Head, args: ListPosts, cursor: PostsCursor | None) -> tuple[int, int | None]:
    low = _seq(head, args.from_, "from") if args.from_ else max(1, cursor.low) if cursor else 1
    high = _seq(head, args.through, "through") if args.through else cursor.high if cursor else None
    return (high, low) if high and high < low else (low, high)


def _nearest_first(head: Head, centre: int, within: range, limit: int) -> list[Post]:
    start = max(within.start, min(centre - (limit - 1) // 2, within.stop - limit))
    posts = log.posts(head, range(start, min(start + limit, within.stop)))
    return sorted(posts, key=lambda post: abs(post.seq - centre))


@query("/api/threads/{thread_id}/posts", tool="full")
def list_posts(call: Call, args: ListPosts) -> Posts:
    """A page of a thread's posts, oldest or newest first. Unlike read_thread, it marks nothing as read."""
    head = open_thread(call, args.thread_id)
    cursor = PostsCursor.parse(args.cursor) if args.cursor else None
    if cursor and cursor.order != args.order:
        raise bad_cursor(f"it belongs to order={cursor.order}. Pass that order, or start again without it.")
    low, high = _bounds(head, args, cursor)
    within = range(low, min(high or head.posts, head.posts) + 1)
    newest_first = args.order == "newest"

    posts: Iterable[Post]
    if cursor and cursor.backwards != newest_first:
        posts = log.posts(head, range(min(cursor.beyond, within.stop) - 1, within.start - 1, -1))
    elif cursor:
        posts = log.posts(head, range(max(cursor.beyond + 1, within.start), within.stop))
    elif args.around:
        posts = _nearest_first(head, _seq(head, args.around, "around"), within, args.limit)
    else:
        posts = log.posts(head, within[::-1] if newest_first else within)
    items, _ = paging.fill(islice(posts, args.limit), partial(view_with_seen, call), args.limit, call.room)
    items.sort(key=lambda post: post.seq, reverse=newest_first)

    def leading_on(index: int, *, backwards: bool) -> str | None:
        step = 1 if backwards == newest_first else -1
        if not items or items[index].seq + step not in within:
            return None
        return str(PostsCursor(order=args.order, beyond=items[index].seq, backwards=backwards, low=low, high=high))

    return Posts(
        items=items, next_cursor=leading_on(-1, backwards=False), previous_cursor=leading_on(0, backwards=True)
    )
