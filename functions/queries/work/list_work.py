from datetime import datetime

from pydantic import Field

from threadbox.access import permissions
from threadbox.api import paging
from threadbox.api.arguments import PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.model.head import Project
from threadbox.model.record import Value
from threadbox.model.timers import Offer
from threadbox.threads import project_rules
from threadbox.threads.changes.change_records import Errand, ErrandKind
from threadbox.threads.load import open_thread, reaches
from threadbox.threads.work import rounds


class OfferedErrand(Value):
    errand_id: str
    kind: ErrandKind
    keeper: str = Field(description="As in the report that it was asked about.")


class WorkView(Value):
    thread_id: str
    since: datetime
    project: Project | None = Field(default=None, description="Null if none was chosen for the thread.")
    delegated_from: str | None = Field(default=None, description="The thread that delegated it, if you can read that.")
    errand: OfferedErrand | None = Field(default=None, description="If set, it has this for hold_errand instead.")


@query("/api/work", who="agents")
def list_work(call: Call, args: PageArguments) -> Page[WorkView]:
    """The threads in which claim_work should find work now. An idle worker asks this, since it writes nothing."""

    def errand_of(offer: Offer) -> Errand | None:
        return call.tx.expect(Errand.at(offer.thread_id, offer.errand)) if offer.errand else None

    # The list can be a moment behind.
    offers = (
        each for each in rounds.offers(call, paging.after(args.cursor)) if not (e := errand_of(each)) or e.is_pending
    )

    def view(offer: Offer) -> WorkView:
        head = open_thread(call, offer.thread_id)
        project, parent = head.project, head.parent
        is_known = parent and parent.delegator and reaches(call, parent.thread_id, parent.scope_id)
        by_default = project_rules.named(call.caller, permissions.scopes(call.caller)[offer.scope_id].name)
        chosen = None if project.id == by_default.id else project_rules.as_called_by(call.caller, project)
        errand = errand_of(offer)
        return WorkView(
            thread_id=offer.thread_id,
            since=offer.due_at,
            project=chosen,
            errand=OfferedErrand(errand_id=errand.errand_id, kind=errand.kind, keeper=errand.keeper)
            if errand
            else None,
            delegated_from=parent.thread_id if parent and is_known else None,
        )

    return paging.page(offers, view, args.limit, call.room)
