from threadbox.api import paging
from threadbox.api.arguments import PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.inbox.read_rows import InboxReading
from threadbox.inbox.row_records import SNOOZED, Row
from threadbox.inbox.row_views import row_view


@query("/api/inbox/snoozes", who="people")
def list_snoozes(call: Call, args: PageArguments) -> Page[Row]:
    """The rows that you have snoozed."""
    entries = InboxReading(call, page_size=args.limit + 1).listed(SNOOZED, paging.after(args.cursor))
    return paging.page(entries, lambda entry: row_view(call, entry.row), args.limit, call.room)
