from threadbox.access import permissions
from threadbox.api import paging
from threadbox.api.arguments import PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.inbox.draft_views import DraftView, draft_view
from threadbox.store import ranges
from threadbox.threads.read_state.reader_records import Draft


@query("/api/inbox/drafts", who="people")
def list_drafts(call: Call, args: PageArguments) -> Page[DraftView]:
    """Your drafts, the latest first."""
    name = Draft.list_name(call.caller.id)
    drafts = ranges.listed(Draft, name, after=paging.after(args.cursor), page_size=args.limit + 1)
    readable = (draft for draft in drafts if permissions.can_read(call.caller, draft.scope_id))
    return paging.page(readable, draft_view, args.limit, call.room)
