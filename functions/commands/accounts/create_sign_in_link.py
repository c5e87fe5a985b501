from typing import Any

from pydantic import Field

from threadbox.access import permissions
from threadbox.access.move_lock import require_no_move
from threadbox.accounts import name_rules
from threadbox.accounts.inspection import put_on_record
from threadbox.accounts.people import open_person
from threadbox.accounts.sign_in import new_code, new_link
from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import SecretResult
from threadbox.threads import notices


class CreateSignInLink(CommandArguments):
    person_id: Id | None = Field(default=None, description="For admins. Default: yourself.")


class LinkCreated(SecretResult):
    SECRET = "link"
    HOW_TO_REPLACE = "Call create_sign_in_link with a new request_id for another."

    link: str | None
    code: str | None = Field(default=None, description="Can be typed on the sign-in page instead, within ten minutes.")

    def for_receipt(self) -> dict[str, Any]:
        return super().for_receipt() | {"code": None}


@command("/api/sign-in-links", who="people", during_moves=True)
def create_sign_in_link(call: Call, args: CreateSignInLink) -> LinkCreated:
    """Make a link that signs one browser in as you. It works once, within a day. An admin can make one for somebody
    else, which is recorded and shown to that person."""
    person = call.caller.person
    if args.person_id not in (None, person.person_id):
        permissions.require_may_call(call.caller, "admins")
        require_no_move(call.deployment, call.caller, call.now, writes=True)
        person = open_person(call, str(args.person_id))
        put_on_record(call, person.participant, "sign_in_link")
        notices.link_from_an_admin(call.tx, person, name_rules.for_others(call.caller.person.name))
    link = new_link(call.tx, person, call.base_url)
    return LinkCreated(link=link.url, code=new_code(call.tx, person, link))


handler = http_handler(create_sign_in_link)
