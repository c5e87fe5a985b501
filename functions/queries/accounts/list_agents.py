from threadbox.accounts.account_views import AgentView, agent_view
from threadbox.api import paging
from threadbox.api.arguments import PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.model.accounts import Agent
from threadbox.store import ranges


@query("/api/agents", who="people")
def list_agents(call: Call, args: PageArguments) -> Page[AgentView]:
    """Your agents."""
    agents = ranges.partition(Agent, Agent.partition(call.caller.id), after=paging.after(args.cursor))
    return paging.page((agent for agent in agents if not agent.revoked), agent_view, args.limit, call.room)
