"""The matches that a list hides, so that nobody concludes that there are none."""

from dataclasses import dataclass
from urllib.parse import urlencode

from queries.threads.search import search
from web.pages.visit import Visit

MOST_COUNTED = 20


@dataclass(frozen=True)
class OtherMatches:
    place: str
    address: str
    count: int
    more: bool


def in_list(visit: Visit, place: str, path: str, chosen: dict[str, str], filters: dict[str, str]) -> list[OtherMatches]:
    """None or one. `chosen` is for the address of the list that shows them, and `filters` is what it searches with."""
    found = visit.ask(search, query=visit.text("q"), limit=MOST_COUNTED, one_per_thread=True, **filters)
    address = f"{path}?{urlencode({name: value for name, value in chosen.items() if value} | {'q': visit.text('q')})}"
    return [OtherMatches(place, address, len(found.items), bool(found.next_cursor))] if found.items else []


def anywhere(visit: Visit, place: str) -> list[OtherMatches]:
    return in_list(visit, place, "/app/search", {"archived": "include"}, {"archived": "include"})
