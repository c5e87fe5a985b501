from datetime import timedelta

from threadbox.accounts.inspection_records import Inspection
from threadbox.accounts.people import open_person
from threadbox.api.arguments import CommandArguments, Description, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import ids

LASTS = timedelta(hours=1)


class StartInspection(CommandArguments):
    person_id: Id
    reason: Description | None = None


class InspectionStarted(Result):
    inspection: Inspection


@command("/api/inspections", who="admins")
def start_inspection(call: Call, args: StartInspection) -> InspectionStarted:
    """Go on record as reading a person's threads for the next hour, with inspect_topics and inspect_posts. They can
    see that you did."""
    inspection = Inspection(
        inspection_id=ids.new_id("i"),
        admin=call.caller.participant,
        person=open_person(call, args.person_id).participant,
        reason=args.reason,
        started_at=call.now,
        ends_at=call.now + LASTS,
    )
    call.tx.put(inspection)
    return InspectionStarted(inspection=inspection)


handler = http_handler(start_inspection)
