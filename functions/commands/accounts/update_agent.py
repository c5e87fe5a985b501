from typing import Annotated, Literal

from pydantic import Field

from threadbox.access import permissions
from threadbox.accounts.account_views import AgentView, agent_view
from threadbox.accounts.agents import own_agent
from threadbox.accounts.departures import note_departure
from threadbox.api.arguments import LIST, ONE_OR_LIST, Id, Name, UpdateArguments
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import limits
from threadbox.common.errors import invalid
from threadbox.oauth.apps import agents_of_apps


class UpdateAgent(UpdateArguments):
    agent_id: Id
    name: Name | None = None
    group_ids: Annotated[list[Id], Field(max_length=limits.GROUPS), LIST] | None = None
    shared_group_ids: Annotated[list[Id], Field(max_length=limits.GROUPS), LIST] | None = Field(
        default=None, description="The other members of these groups, and their agents, may give it work."
    )
    may_read_all: bool | None = Field(
        default=None,
        description="With false it reaches only the threads that it starts, is assigned or is mentioned in.",
    )
    may_start_work: bool | None = Field(
        default=None, description="With false, work that it gives waits for your Allow."
    )
    clear: Annotated[list[Literal["group_ids", "shared_group_ids"]], ONE_OR_LIST] = Field(
        default=[], description="Name group_ids to lift the restriction."
    )


class AgentUpdated(Result):
    agent: AgentView


@command("/api/agents/{agent_id}", who="people", for_machines=True)
def update_agent(call: Call, args: UpdateAgent) -> AgentUpdated:
    """Rename an agent, or change its groups or what it may do. Its earlier posts keep the name that it had. Its open
    questions are withdrawn in the threads that it loses, which list_lost_threads names beforehand."""
    if args.payload().keys() - {"agent_id", "name"}:
        permissions.require_may_call(call.caller, "people")
    agent = own_agent(call, args.agent_id)
    if args.group_ids == []:
        problem = "an agent with no group could do nothing. Choose a group, lift the restriction, or revoke the agent."
        raise invalid("group_ids", problem)
    for field in ("group_ids", "shared_group_ids"):
        for group_id in getattr(args, field) or []:
            permissions.group(call.caller, group_id, field)
    args.apply_to(agent, "name", "group_ids", "shared_group_ids", "may_read_all", "may_start_work")
    call.tx.put(agent)
    if args.group_ids is not None or args.may_read_all is False:
        note_departure(call.tx, agent.person_id)
    return AgentUpdated(agent=agent_view(agent, has_an_app=agent.agent_id in agents_of_apps(call.tx, agent.person_id)))


handler = http_handler(update_agent)
