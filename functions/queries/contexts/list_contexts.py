from functools import partial
from itertools import chain

from threadbox.access import permissions
from threadbox.api import paging
from threadbox.api.arguments import Id, PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.store import ranges
from threadbox.threads.contexts.context_records import Context
from threadbox.threads.contexts.context_views import ContextView, context_view


class ListContexts(PageArguments):
    group_id: Id | None = None


@query("/api/contexts")
def list_contexts(call: Call, args: ListContexts) -> Page[ContextView]:
    """The contexts that you can read."""
    after = paging.after(args.cursor)
    # An id starts with its scope's, so scope after scope is also the order of the ids.
    contexts = chain.from_iterable(
        ranges.partition(Context, Context.partition(scope_id), after=after, page_size=args.limit + 1)
        for scope_id in sorted(permissions.scopes_to_read(call.caller, args.group_id))
    )
    usable = (each for each in contexts if permissions.may_use_context(call.caller, each.made_by))
    return paging.page(usable, partial(context_view, call), args.limit, call.room)
