from threadbox.api import paging
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.inbox.read_rows import InboxReading
from threadbox.inbox.row_arguments import RowArguments
from threadbox.inbox.row_records import SNOOZED, Lane, Row
from threadbox.inbox.row_views import row_view
from threadbox.threads import project_rules


@query("/api/inbox/snoozes", who="people")
def list_snoozes(call: Call, args: RowArguments) -> Page[Row]:
    """The rows that you have snoozed."""
    reading = InboxReading(call, project_rules.id_of(call.caller, args.project), page_size=args.limit + 1)
    entries = (
        entry
        for entry in reading.listed(SNOOZED, paging.after(args.cursor))
        if entry.row and args.takes(Lane.of(entry.row)) and args.finds(call, entry)
    )
    return paging.page(entries, lambda entry: row_view(call, entry.row), args.limit, call.room)
