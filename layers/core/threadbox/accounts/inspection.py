"""Reading as another person, on the record."""

from dataclasses import replace
from typing import Literal

from threadbox.access import permissions
from threadbox.accounts.inspection_records import EVERYBODY, Inspection
from threadbox.api.call import Call
from threadbox.common import ids
from threadbox.common.errors import not_found
from threadbox.model.accounts import Caller, Participant, Person


def as_inspected(call: Call, inspection_id: str) -> Call:
    """For queries that write nothing. The call reaches what the person reaches, and none of their read state."""
    inspection = call.tx.get(Inspection.at(inspection_id))
    if inspection is None or inspection.person == EVERYBODY:
        raise not_found("inspection", "inspection_id")
    permissions.require_under_way(call.caller, "inspection", inspection.admin.id, inspection.ends_at, call.now)
    person = call.tx.expect(Person.at(inspection.person.id))
    return replace(call, caller=Caller(person, None), inspecting=True)


def put_on_record(
    call: Call, person: Participant, kind: Literal["sign_in_link", "group"], reason: str | None = None
) -> None:
    """It has ended as it starts, so nothing can be read through it."""
    admin = call.caller.participant
    call.tx.put(
        Inspection(
            inspection_id=ids.new_id("i"),
            admin=admin,
            person=person,
            kind=kind,
            reason=reason,
            started_at=call.now,
            ends_at=call.now,
        )
    )
