from typing import Annotated, Literal

from pydantic import Field

from threadbox.accounts.account_views import PersonView, person_view
from threadbox.accounts.people import open_person
from threadbox.api.arguments import ONE_OR_LIST, Id, UpdateArguments
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.deliveries import pauses


class SetAccount(UpdateArguments):
    person_id: Id
    locked: bool | None = None
    quota_bytes: Annotated[int, Field(ge=0, le=10**15)] | None = None
    clear: Annotated[list[Literal["quota_bytes"]], ONE_OR_LIST] = []


class AccountSet(Result):
    person: PersonView


@command("/api/people/{person_id}", who="admins")
def set_account(call: Call, args: SetAccount) -> AccountSet:
    """Change a person's quota for files, or lock their account. A lock pauses their pushes and callbacks, and takes
    away no access."""
    person = open_person(call, args.person_id)
    args.apply_to(person, "locked", "quota_bytes")
    call.tx.put(person)
    pauses.review(call.tx, person.person_id)
    return AccountSet(person=person_view(call.caller, person))


handler = http_handler(set_account)
