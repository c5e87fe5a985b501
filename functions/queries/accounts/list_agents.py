from threadbox.access import permissions
from threadbox.accounts.account_views import AgentView, agent_view
from threadbox.api import paging
from threadbox.api.arguments import PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.model.accounts import Agent
from threadbox.oauth.apps import agents_of_apps
from threadbox.store import ranges


@query("/api/agents", who="people", for_machines=True)
def list_agents(call: Call, args: PageArguments) -> Page[AgentView]:
    """Your agents."""
    agents = ranges.partition(Agent, Agent.partition(call.caller.id), after=paging.after(args.cursor))
    own = (agent for agent in agents if not agent.revoked and permissions.manages_agent(call.caller, agent))
    of_apps = agents_of_apps(call.tx, call.caller.id)
    return paging.page(
        own, lambda agent: agent_view(agent, has_an_app=agent.agent_id in of_apps), args.limit, call.room
    )
