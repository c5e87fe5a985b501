"""Finding a person's agent."""

from threadbox.api.call import Call
from threadbox.common.errors import not_found
from threadbox.model.accounts import Agent


def own_agent(call: Call, agent_id: str, field: str = "agent_id") -> Agent:
    agent = call.tx.get(Agent.at(call.caller.person.person_id, agent_id))
    if agent is None or agent.revoked:
        raise not_found("agent", field)
    return agent
