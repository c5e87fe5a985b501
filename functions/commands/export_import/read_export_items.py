from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import Arguments, CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.paging import SortKey
from threadbox.api.results import Result
from threadbox.common import limits, text
from threadbox.export_import import fingerprint_rules, move_rules, under_way
from threadbox.export_import.archived_items import ArchivedItem
from threadbox.export_import.export_arguments import BYTES_PER_PAGE, PartitionKey
from threadbox.model.record import Value
from threadbox.store.item import Item


class ItemKey(Arguments):
    pk: PartitionKey
    sk: SortKey


class ReadExportItems(CommandArguments):
    export_id: Id
    keys: Annotated[list[ItemKey], Field(max_length=limits.EXPORT_BATCH)]


class ItemRead(Value):
    pk: str
    sk: str
    fingerprint: str | None
    archived: list[ArchivedItem] = Field(description="What an archive holds in its place.")


class ExportItemsRead(Result):
    items: list[ItemRead]
    more: bool = Field(description="The result is full: ask again for the rest. Otherwise the rest do not exist.")


@command("/api/exports/{export_id}/read", who="admins", during_moves=True, keeps_receipt=False)
def read_export_items(call: Call, args: ReadExportItems) -> ExportItemsRead:
    """For `threadbox export`: the items with these keys. It changes nothing, and is a POST for the keys' length."""
    under_way.open_export(call, args.export_id)
    items, room = [], BYTES_PER_PAGE
    for item in Item.batch_get({(key.pk, key.sk) for key in args.keys}, consistent_read=True):
        archived = list(map(ArchivedItem.of, move_rules.exported(item.record())))
        fingerprint = fingerprint_rules.fingerprint(item.kind, item.data)
        items.append(ItemRead(pk=item.pk, sk=item.sk, fingerprint=fingerprint, archived=archived))
        if (room := room - text.room_taken(item.data)) <= 0:
            break
    return ExportItemsRead(items=items, more=room <= 0)


handler = http_handler(read_export_items)
