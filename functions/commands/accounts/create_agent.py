from typing import Annotated

from pydantic import Field

from threadbox.access.tokens import issue_token
from threadbox.accounts.account_views import AgentView, agent_view
from threadbox.accounts.agents import new_agent
from threadbox.api.arguments import LIST, CommandArguments, Id, Name
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import SecretResult
from threadbox.common import limits


class CreateAgent(CommandArguments):
    name: Name
    group_ids: Annotated[list[Id], Field(max_length=limits.GROUPS), LIST] | None = Field(
        default=None, description="Restricts the agent to these groups. Leave out to let it reach all that you do."
    )


class AgentCreated(SecretResult):
    SECRET = "token"
    HOW_TO_REPLACE = "Call create_token with this agent's id for another."

    agent: AgentView
    token: str | None


@command("/api/agents", who="people", for_machines=True)
def create_agent(call: Call, args: CreateAgent) -> AgentCreated:
    """Make an agent of your own. Its token is shown once."""
    agent = new_agent(call, args.name, args.group_ids)
    return AgentCreated(agent=agent_view(agent), token=issue_token(call.tx, agent, "api", args.name).secret)


handler = http_handler(create_agent)
