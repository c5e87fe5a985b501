from functools import partial

from threadbox.access import permissions
from threadbox.accounts import name_rules
from threadbox.accounts.inspection_records import EVERYBODY, INSPECTIONS, Inspection
from threadbox.api import paging
from threadbox.api.arguments import PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.store import ranges


def _view(call: Call, inspection: Inspection) -> Inspection:
    return inspection.model_copy(update={"admin": name_rules.as_seen_by(call.caller.id, inspection.admin)})


@query("/api/inspections", who="people")
def list_inspections(call: Call, args: PageArguments) -> Page[Inspection]:
    """When an admin inspected your threads, the latest first. Admins see everybody's."""
    inspections = ranges.listed(Inspection, INSPECTIONS, after=paging.after(args.cursor))
    shown = (
        each
        for each in inspections
        if permissions.may_call(call.caller, "admins") or each.person.id in (call.caller.id, EVERYBODY.id)
    )
    return paging.page(shown, partial(_view, call), args.limit, call.room)
