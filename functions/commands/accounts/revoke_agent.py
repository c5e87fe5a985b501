from threadbox.accounts.agents import own_agent, revoke
from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result


class RevokeAgent(CommandArguments):
    agent_id: Id


@command("/api/agents/{agent_id}/revoke", who="people", for_machines=True)
def revoke_agent(call: Call, args: RevokeAgent) -> Result:
    """Stop all of an agent's tokens from working, in open waits too. Its posts stay, and its requests end."""
    revoke(call.tx, own_agent(call, args.agent_id))
    return Result()


handler = http_handler(revoke_agent)
