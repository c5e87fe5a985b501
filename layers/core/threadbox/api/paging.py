"""Pages and their cursors. A cursor holds a place in a list and never says whose list, so it grants nothing."""

import base64
from collections.abc import Callable, Iterable
from typing import Annotated, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from threadbox.api.arguments import PageArguments
from threadbox.common import text
from threadbox.common.errors import bad_cursor
from threadbox.model.record import Record, Value

T = TypeVar("T")
R = TypeVar("R", bound=Record)
V = TypeVar("V", bound=BaseModel)

SortKey = Annotated[str, Field(min_length=1, max_length=250)]


class PageCursor(Value):
    model_config = ConfigDict(extra="forbid")

    def __str__(self) -> str:
        return base64.urlsafe_b64encode(self.model_dump_json(exclude_defaults=True).encode()).decode().rstrip("=")

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            return cls.model_validate_json(base64.urlsafe_b64decode(text + "=="))
        except ValueError:
            raise bad_cursor("pass a cursor exactly as this list gave it, or leave it out.") from None


class After(PageCursor):
    after: SortKey


class Page(Value, Generic[V]):
    items: list[V]
    next_cursor: str | None


def after(cursor: str | None) -> str | None:
    return After.parse(cursor).after if cursor else None


def fill(sources: Iterable[T], view: Callable[[T], V], limit: int, room: int) -> tuple[list[V], T | None]:
    """A page of views, ended early if it outgrows its room. If more follow, also the source of its last item."""
    items: list[V] = []
    last = None
    for source in sources:
        if len(items) == limit:
            return items, last
        item = view(source)
        room -= text.room_taken(item.model_dump_json())
        if items and room < 0:
            return items, last
        items.append(item)
        last = source
    return items, None


def page(records: Iterable[R], view: Callable[[R], V], limit: int, room: int) -> Page[V]:
    items, last = fill(records, view, limit, room)
    return Page(items=items, next_cursor=None if last is None else str(After(after=last.place)))


def sorted_page(views: Iterable[V], order: Callable[[V], str], args: PageArguments, room: int) -> Page[V]:
    """A page of a list that is short enough to sort in memory."""
    start = after(args.cursor) or ""
    later = sorted((view for view in views if order(view) > start), key=order)
    items, last = fill(later, lambda view: view, args.limit, room)
    return Page(items=items, next_cursor=None if last is None else str(After(after=order(last))))
