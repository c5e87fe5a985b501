"""The pages that are a list, alone or with a thread open beside it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from queries.threads.get_post import get_post
from threadbox.api.http import Response
from threadbox.model.head import MEMORY
from web.pages import catalog_list, inbox_list, search_list, thread
from web.pages.visit import Visit

_LISTS: dict[str, Callable[[Visit], dict[str, Any]]] = {
    "inbox": inbox_list.values,
    "threads": partial(catalog_list.values, "threads"),
    "memory": partial(catalog_list.values, "memory"),
    "search": search_list.values,
}


def page(tab: str, visit: Visit) -> Response:
    return visit.render("panes.html", tab=tab, **visit.frame() | _LISTS[tab](visit))


def page_with_thread(visit: Visit, thread_id: str, around: str | None = None) -> Response:
    frame, opened = visit.frame(), thread.values(visit, thread_id, around)
    is_memory = MEMORY in map(str.casefold, opened["thread"].tags)
    tab = visit.one_of("in", "memory" if is_memory else "inbox", *_LISTS)
    return visit.render("panes.html", tab=tab, **frame | opened | _LISTS[tab](visit))


def page_with_post(visit: Visit, post_id: str) -> Response:
    return page_with_thread(visit, visit.ask(get_post, post_id=post_id).post.thread_id, around=post_id)


def list_fragment(visit: Visit) -> Response:
    tab = visit.one_of("in", *_LISTS)
    values = _LISTS[tab](visit)
    return visit.render(values["list_template"], tab=tab, **values)
