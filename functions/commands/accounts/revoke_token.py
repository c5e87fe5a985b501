from threadbox.access import permissions
from threadbox.accounts import agents
from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common.errors import not_found
from threadbox.model.accounts import Agent, Token
from threadbox.notifications.devices import retire


class RevokeToken(CommandArguments):
    token_id: Id


@command("/api/tokens/{token_id}/revoke", who="people", for_machines=True)
def revoke_token(call: Call, args: RevokeToken) -> Result:
    """Revoke a bearer token, sign a browser out, or void an unused sign-in link. Its devices get no more pushes.
    Revoking a machine also revokes its agents."""
    token = call.tx.get(Token.at(call.caller.id, args.token_id))
    holder = call.tx.expect(Agent.at(token.person_id, token.agent_id)) if token and token.agent_id else None
    if token is None or not permissions.manages_token(call.caller, token, holder):
        raise not_found("token", "token_id")
    call.tx.delete(token)
    for agent in agents.of_machine(token) if token.kind == "machine" else []:
        agents.revoke(call.tx, agent)
    person = call.tx.expect(call.caller.person.key)
    for device_id in [id for id, device in person.devices.items() if device.token_id == token.token_id]:
        retire(call.tx, person, device_id)
    return Result()


handler = http_handler(revoke_token)
