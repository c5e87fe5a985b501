from pydantic import Field

from threadbox.access import permissions
from threadbox.access.tokens import issue_token
from threadbox.accounts.agents import own_agent
from threadbox.api.arguments import CommandArguments, Id, Name
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import SecretResult


class CreateToken(CommandArguments):
    agent_id: Id | None = Field(default=None, description="Leave out for a token that acts as you.")
    label: Name | None = None


class TokenCreated(SecretResult):
    SECRET = "token"
    HOW_TO_REPLACE = "Call revoke_token with this token_id, then create_token with a new request_id."

    token_id: str
    token: str | None


@command("/api/tokens", who="people", for_machines=True)
def create_token(call: Call, args: CreateToken) -> TokenCreated:
    """Make another bearer token for yourself or for one of your agents. It is shown once."""
    if not args.agent_id:
        permissions.require_may_call(call.caller, "people")
    holder = own_agent(call, args.agent_id) if args.agent_id else call.caller.person
    issued = issue_token(call.tx, holder, "api", args.label or holder.name)
    return TokenCreated(token_id=issued.record.token_id, token=issued.secret)


handler = http_handler(create_token)
