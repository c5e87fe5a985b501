"""Threads and Memory: the catalog, grouped by project."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from queries.threads.count_topics import count_topics
from queries.threads.list_topics import list_topics
from queries.threads.search import search
from threadbox.model.head import MEMORY
from web.pages import other_matches
from web.pages.visit import Visit

FIRST_ROWS = 15
FIRST_GROUPS = 6
"""The others are loaded when they are scrolled to."""
MOST_FOUND = 100
_TAGS = {"threads": {"exclude_tag": MEMORY}, "memory": {"tag": MEMORY}}
_OTHER_TAB = {"threads": "memory", "memory": "threads"}
_OTHER_VIEW = {"open": "closed", "closed": "open", "archived": "all"}


def _filters(visit: Visit, tab: str, view: str) -> dict[str, str]:
    shelf = {"archived": "only"} if view == "archived" else {"view": view}
    return _TAGS[tab] | shelf | {"group_id": visit.text("scope")}


def values(tab: str, visit: Visit) -> dict[str, Any]:
    view = visit.one_of("view", "open", "closed", "all", "archived")
    filters = _filters(visit, tab, view)
    common = {
        "list_template": "lists/catalog.html",
        "view": view,
        "q": visit.text("q"),
        "more_found": False,
        "elsewhere": [],
    }

    if parent_id := visit.text("parent_id"):
        page = visit.ask(list_topics, "cursor", parent_id=parent_id, archived="include")
        return common | {"groups": [], "parent_id": parent_id, "children": page}
    if project_id := visit.text("group"):
        page = visit.ask(list_topics, "cursor", project=project_id, **filters)
        return common | {"groups": [{"id": project_id, "name": "", "count": 0, "page": page}]}
    return common | (_found(visit, tab, view) if visit.text("q") else {"groups": list(_groups(visit, filters))})


def _groups(visit: Visit, filters: dict[str, str]) -> Iterator[dict[str, Any]]:
    for number, project in enumerate(visit.every(count_topics, **filters)):
        page = (
            visit.ask(list_topics, project=project.id, limit=FIRST_ROWS, **filters) if number < FIRST_GROUPS else None
        )
        yield {"id": project.id, "name": project.name, "count": project.threads, "page": page}


def _found(visit: Visit, tab: str, view: str) -> dict[str, Any]:
    """From the server's search, so what is folded or not yet loaded is found too."""
    found = visit.ask(
        search, query=visit.text("q"), limit=MOST_FOUND, one_per_thread=True, **_filters(visit, tab, view)
    )
    by_project = defaultdict(list)
    for hit in found.items:
        by_project[hit.project.id].append(hit)
    groups = [
        {"id": id, "name": hits[0].project.name, "count": len(hits), "page": {"items": hits, "next_cursor": None}}
        for id, hits in by_project.items()
    ]
    elsewhere = _matches_in(visit, _OTHER_VIEW[view], tab, _OTHER_VIEW[view]) if view in _OTHER_VIEW else []
    elsewhere += _matches_in(visit, _OTHER_TAB[tab], _OTHER_TAB[tab], "all")
    if not groups and not elsewhere:
        elsewhere = other_matches.anywhere(visit, "other places" if visit.text("scope") else "the archive")
    return {"groups": groups, "more_found": found.next_cursor is not None, "elsewhere": elsewhere}


def _matches_in(visit: Visit, name: str, tab: str, view: str) -> list[other_matches.OtherMatches]:
    chosen = {"view": view, "scope": visit.text("scope")}
    return other_matches.in_list(visit, name.title(), f"/app/{tab}", chosen, _filters(visit, tab, view))
