from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.common import text
from threadbox.export_import import move_rules, under_way
from threadbox.export_import.archived_items import ArchivedItem
from threadbox.export_import.export_arguments import BYTES_PER_PAGE, ExportPage, TableCursor
from threadbox.store import ranges

ITEMS_PER_PAGE = 5_000


@query("/api/exports/{export_id}/items", who="admins")
def list_export_items(call: Call, args: ExportPage) -> Page[ArchivedItem]:
    """Every item that an archive holds, in no order and not as of one moment. A page can be empty."""
    under_way.open_export(call, args.export_id)
    items: list[ArchivedItem] = []
    room = BYTES_PER_PAGE
    for record in ranges.whole_table(args.after):
        for item in map(ArchivedItem.of, move_rules.exported(record)):
            items.append(item)
            room -= text.room_taken(item.model_dump_json())
        if room <= 0 or len(items) >= ITEMS_PER_PAGE:
            return Page(items=items, next_cursor=str(TableCursor(after=(record.key.pk, record.key.sk))))
    return Page(items=items, next_cursor=None)


handler = http_handler(list_export_items)
