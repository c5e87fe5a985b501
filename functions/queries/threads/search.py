from datetime import datetime
from functools import partial
from typing import Annotated

from pydantic import Field

from threadbox.access import permissions
from threadbox.api import paging
from threadbox.api.arguments import NOT_BLANK, Count, Limit, Name, Query
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import query
from threadbox.api.paging import Page, PageCursor
from threadbox.catalog.catalog_arguments import CatalogArguments
from threadbox.model.activity import Post
from threadbox.model.head import Head, Project, Status
from threadbox.model.record import Value
from threadbox.search import documents
from threadbox.search.cache import best_hits
from threadbox.search.ranking import Hit, Wanted
from threadbox.threads import project_rules
from threadbox.threads.lifecycle.settle import conclusion_of
from threadbox.threads.load import open_thread
from threadbox.threads.posts.post_views import post_url, readable_part
from threadbox.threads.thread_views import thread_view


class Search(CatalogArguments):
    query: Annotated[Query, NOT_BLANK] = Field(description="Plain words or parts of words; all must occur.")
    project: Name | None = None
    one_per_thread: bool = False
    limit: Limit = 20


class SearchCursor(PageCursor):
    skip: Count


class HitView(Value):
    thread_id: str
    post_id: str | None = Field(description="Null if the thread has no post.")
    title: str
    snippet: str
    project: Project
    tags: list[str]
    parent_id: str | None
    relation: str
    status: Status
    created_at: datetime
    url: str


def _view(call: Call, terms: list[str], hit: Hit) -> HitView:
    head = open_thread(call, hit.thread_id)
    thread, post = thread_view(call, head), call.tx.get(Post.at(hit.thread_id, hit.seq))
    labels = documents.labels(head, conclusion_of(call.tx, head))
    return HitView(
        **{
            name: getattr(thread, name)
            for name in ("thread_id", "title", "project", "tags", "parent_id", "relation", "status")
        },
        post_id=post.post_id if post else None,
        snippet=documents.snippet([*([documents.words(readable_part(call, post))] if post else []), labels], terms),
        created_at=(post or head).created_at,
        url=post_url(call, post) if post else thread.url,
    )


@query("/api/search", tool="full")
def search(call: Call, args: Search) -> Page[HitView]:
    """Find posts and threads by their text, titles, tags, projects and file names, the best first. Before you start
    a task or save a memory, search with tag="memory" for what is already known."""
    skip, terms = SearchCursor.parse(args.cursor).skip if args.cursor else 0, documents.terms(args.query)
    wanted = Wanted(
        terms,
        project_rules.id_of(call.caller, args.project),
        args.filter,
        args.one_per_thread,
        agent_id=call.caller.id if call.caller.agent else None,
        only_its_own=not permissions.may_read_all(call.caller),
    )
    scope_ids = permissions.scopes_to_read(call.caller, args.group_id)
    hits = best_hits(scope_ids, wanted, skip + args.limit + 1)[skip:] if terms else []
    call.tx.prefetch(*(key for hit in hits for key in (Head.at(hit.thread_id), Post.at(hit.thread_id, hit.seq))))
    items, more = paging.fill(hits, partial(_view, call, terms), args.limit, call.room)
    return Page(items=items, next_cursor=str(SearchCursor(skip=skip + len(items))) if more else None)


handler = http_handler(search)
