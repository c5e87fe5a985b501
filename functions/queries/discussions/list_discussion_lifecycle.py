from functools import partial

from threadbox.api import paging
from threadbox.api.arguments import Id, PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.model.activity import LifecycleChange, TagChange, ThreadEvent
from threadbox.store import ranges
from threadbox.threads.lifecycle.lifecycle_views import EventView, event_view
from threadbox.threads.load import open_thread


class ListLifecycle(PageArguments):
    thread_id: Id
    include_tags: bool = False


@query("/api/threads/{thread_id}/lifecycle", tool="full")
def list_discussion_lifecycle(call: Call, args: ListLifecycle) -> Page[EventView]:
    """Every conclusion, reopening, close and archiving of a thread, the oldest first."""
    name = ThreadEvent.list_name(open_thread(call, args.thread_id).thread_id)
    events = ranges.listed(ThreadEvent, name, after=paging.after(args.cursor), page_size=args.limit + 1)
    wanted = (
        each
        for each in events
        if isinstance(each, LifecycleChange) or (args.include_tags and isinstance(each, TagChange))
    )
    return paging.page(wanted, partial(event_view, call), args.limit, call.room)
