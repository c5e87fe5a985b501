"""Search results, the best first."""

from typing import Any

from queries.threads.search import search
from web.pages import other_matches
from web.pages.visit import Visit


def values(visit: Visit) -> dict[str, Any]:
    query, archived = visit.text("q"), visit.one_of("archived", "exclude", "include")
    found = visit.ask(search, "cursor", query=query, archived=archived) if query else None
    may_be_archived = found and not found.items and archived == "exclude"
    return {
        "list_template": "lists/search.html",
        "q": query,
        "archived": archived,
        "found": found,
        "elsewhere": other_matches.anywhere(visit, "the archive") if may_be_archived else [],
    }
