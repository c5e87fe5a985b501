"""Reading as another person, on the record."""

from dataclasses import replace

from threadbox.accounts.inspection_records import EVERYBODY, Inspection
from threadbox.api.call import Call
from threadbox.common.errors import Refusal, not_found
from threadbox.model.accounts import Caller, Person


def as_inspected(call: Call, inspection_id: str) -> Call:
    """For queries that write nothing. The call reaches what the person reaches, and none of their read state."""
    inspection = call.tx.get(Inspection.at(inspection_id))
    if inspection is None or inspection.admin.id != call.caller.id or inspection.person == EVERYBODY:
        raise not_found("inspection", "inspection_id")
    if inspection.ends_at <= call.now:
        raise Refusal("forbidden", "That inspection has ended. Start another.", "inspection_id")
    person = call.tx.expect(Person.at(inspection.person.id))
    return replace(call, caller=Caller(person, None), inspecting=True)
