from pydantic import Field

from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import query
from threadbox.export_import import fingerprint_rules, under_way
from threadbox.export_import.export_arguments import BYTES_PER_PAGE, ExportPage, TableCursor
from threadbox.model.record import Value
from threadbox.store import ranges

SCANNED_PER_PAGE = 20_000_000
"""Characters."""


class Fingerprints(Value):
    items: list[list[str]] = Field(description="Each is the two parts of a key, and a fingerprint.")
    next_cursor: str | None


@query("/api/exports/{export_id}/fingerprints", who="admins")
def list_export_fingerprints(call: Call, args: ExportPage) -> Fingerprints:
    """For `threadbox export`: which items there are, each with a fingerprint that changes when it does."""
    under_way.open_export(call, args.export_id)
    items, room, scanned = [], BYTES_PER_PAGE, 0
    for pk, sk, kind, data in ranges.whole_table_unparsed(args.after):
        if fingerprint := fingerprint_rules.fingerprint(kind, data):
            items.append([pk, sk, fingerprint])
            room -= len(pk) + len(sk) + len(fingerprint)
        if (scanned := scanned + len(data)) >= SCANNED_PER_PAGE or room <= 0:
            return Fingerprints(items=items, next_cursor=str(TableCursor(after=(pk, sk))))
    return Fingerprints(items=items, next_cursor=None)


handler = http_handler(list_export_fingerprints)
