from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import Arguments, CursorText, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import query
from threadbox.api.paging import Page, PageCursor, SortKey
from threadbox.common import text
from threadbox.moves import move_rules, under_way
from threadbox.moves.archived_items import ArchivedItem
from threadbox.store import ranges

ITEMS_PER_PAGE = 5_000
BYTES_PER_PAGE = 2_000_000


class ListExportItems(Arguments):
    export_id: Id
    cursor: CursorText | None = None


class TableCursor(PageCursor):
    after: tuple[Annotated[str, Field(min_length=1, max_length=500)], SortKey]


@query("/api/exports/{export_id}/items", who="admins")
def list_export_items(call: Call, args: ListExportItems) -> Page[ArchivedItem]:
    """For `threadbox export`: every item that an archive holds, in no order. A page can be empty."""
    under_way.open_export(call, args.export_id)
    items: list[ArchivedItem] = []
    room = BYTES_PER_PAGE
    for record in ranges.whole_table(TableCursor.parse(args.cursor).after if args.cursor else None):
        for item in map(ArchivedItem.of, move_rules.exported(record)):
            items.append(item)
            room -= text.room_taken(item.model_dump_json())
        if room <= 0 or len(items) >= ITEMS_PER_PAGE:
            return Page(items=items, next_cursor=str(TableCursor(after=(record.key.pk, record.key.sk))))
    return Page(items=items, next_cursor=None)


handler = http_handler(list_export_items)
