"""What the operations of an export share."""

from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import Arguments, CursorText, Id
from threadbox.api.paging import PageCursor, SortKey

BYTES_PER_PAGE = 2_000_000

PartitionKey = Annotated[str, Field(min_length=1, max_length=500)]


class TableCursor(PageCursor):
    after: tuple[PartitionKey, SortKey]


class ExportPage(Arguments):
    export_id: Id
    cursor: CursorText | None = None

    @property
    def after(self) -> tuple[str, str] | None:
        return TableCursor.parse(self.cursor).after if self.cursor else None
