"""Threads and Memory: the catalog, grouped by project."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from queries.threads.count_topics import count_topics
from queries.threads.list_topics import list_topics
from queries.threads.search import search
from threadbox.model.head import MEMORY
from web.pages.visit import Visit

FIRST_ROWS = 15
FIRST_GROUPS = 6
"""The others are loaded when they are scrolled to."""
MOST_FOUND = 100
MOST_COUNTED_ELSEWHERE = 20
_OTHER_VIEW = {"open": "closed", "closed": "open"}


def threads(visit: Visit) -> dict[str, Any]:
    return _values(visit, exclude_tag=MEMORY)


def memory(visit: Visit) -> dict[str, Any]:
    return _values(visit, tag=MEMORY)


def _values(visit: Visit, **filters: str) -> dict[str, Any]:
    view = visit.one_of("view", "open", "closed", "all", "archived")
    filters |= {"group_id": visit.text("scope")} | ({"archived": "only"} if view == "archived" else {"view": view})
    values = {
        "list_template": "lists/catalog.html",
        "view": view,
        "q": visit.text("q"),
        "more_found": False,
        "elsewhere": None,
    }

    if parent_id := visit.text("parent_id"):
        page = visit.ask(list_topics, "cursor", parent_id=parent_id, archived="include")
        return values | {"groups": [], "parent_id": parent_id, "children": page}
    if project_id := visit.text("group"):
        page = visit.ask(list_topics, "cursor", project=project_id, **filters)
        return values | {"groups": [{"id": project_id, "name": "", "count": 0, "page": page}]}
    return values | (_found(visit, filters) if visit.text("q") else {"groups": list(_groups(visit, filters))})


def _groups(visit: Visit, filters: dict[str, str]) -> Iterator[dict[str, Any]]:
    for number, project in enumerate(visit.every(count_topics, **filters)):
        page = (
            visit.ask(list_topics, project=project.id, limit=FIRST_ROWS, **filters) if number < FIRST_GROUPS else None
        )
        yield {"id": project.id, "name": project.name, "count": project.threads, "page": page}


def _found(visit: Visit, filters: dict[str, str]) -> dict[str, Any]:
    """From the server's search, so what is folded or not yet loaded is found too."""
    found = visit.ask(search, query=visit.text("q"), limit=MOST_FOUND, one_per_thread=True, **filters)
    by_project = defaultdict(list)
    for hit in found.items:
        by_project[hit.project.id].append(hit)
    groups = [
        {"id": id, "name": hits[0].project.name, "count": len(hits), "page": {"items": hits, "next_cursor": None}}
        for id, hits in by_project.items()
    ]
    return {"groups": groups, "more_found": found.next_cursor is not None, "elsewhere": _elsewhere(visit, filters)}


def _elsewhere(visit: Visit, filters: dict[str, str]) -> dict[str, Any] | None:
    """The matches that the view hides, so that nobody concludes that there are none."""
    if (view := _OTHER_VIEW.get(filters.get("view", ""))) is None:
        return None
    wanted = filters | {"view": view, "query": visit.text("q")}
    found = visit.ask(search, limit=MOST_COUNTED_ELSEWHERE, one_per_thread=True, **wanted)
    return {"view": view, "count": len(found.items), "more": bool(found.next_cursor)} if found.items else None
