from typing import Any

from pydantic import Field

from threadbox.accounts.sign_in import new_code, new_link
from threadbox.api.arguments import CommandArguments
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import SecretResult


class LinkCreated(SecretResult):
    SECRET = "link"
    HOW_TO_REPLACE = "Call create_sign_in_link with a new request_id for another."

    link: str | None
    code: str | None = Field(default=None, description="Can be typed on the sign-in page instead, within ten minutes.")

    def for_receipt(self) -> dict[str, Any]:
        return super().for_receipt() | {"code": None}


@command("/api/sign-in-links", who="people", during_moves=True)
def create_sign_in_link(call: Call, args: CommandArguments) -> LinkCreated:
    """Make a link that signs one browser in as you. It works once, within a day."""
    link = new_link(call.tx, call.caller.person, call.base_url)
    return LinkCreated(link=link.url, code=new_code(call.tx, call.caller.person, link))


handler = http_handler(create_sign_in_link)
