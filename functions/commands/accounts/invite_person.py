from typing import Any

from pydantic import Field

from threadbox.accounts.account_views import PersonView, person_view
from threadbox.accounts.sign_in import new_code, new_link
from threadbox.api.arguments import CommandArguments, Name
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import SecretResult
from threadbox.common import ids
from threadbox.model.accounts import Person


class InvitePerson(CommandArguments):
    name: Name


class PersonInvited(SecretResult):
    SECRET = "link"
    HOW_TO_REPLACE = "Call create_sign_in_link with their person_id for another."

    person: PersonView
    link: str | None
    code: str | None = Field(default=None, description="Can be typed on the sign-in page instead, within ten minutes.")

    def for_receipt(self) -> dict[str, Any]:
        return super().for_receipt() | {"code": None}


@command("/api/people", who="admins")
def invite_person(call: Call, args: InvitePerson) -> PersonInvited:
    """Add a person, with a home and an inbox of their own. Give them the link, which signs them in once."""
    person = Person(person_id=ids.new_id("p"), name=args.name, created_at=call.now, invited=True)
    call.tx.put(person)
    link = new_link(call.tx, person, call.base_url)
    return PersonInvited(person=person_view(call.caller, person), link=link.url, code=new_code(call.tx, person, link))


handler = http_handler(invite_person)
