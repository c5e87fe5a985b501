from datetime import datetime

from threadbox.api import paging
from threadbox.api.arguments import PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.model.record import Value
from threadbox.threads.work import rounds


class WorkView(Value):
    thread_id: str
    since: datetime


@query("/api/work", who="agents")
def list_work(call: Call, args: PageArguments) -> Page[WorkView]:
    """The threads in which claim_work should find work now. An idle worker asks this, since it writes nothing."""
    offers = rounds.offers(call, paging.after(args.cursor))
    return paging.page(
        offers, lambda offer: WorkView(thread_id=offer.thread_id, since=offer.due_at), args.limit, call.room
    )
