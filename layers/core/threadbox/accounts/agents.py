"""Making, finding and revoking a person's agents."""

from threadbox.access import permissions
from threadbox.accounts.departures import note_departure
from threadbox.api.call import Call
from threadbox.common import ids, limits
from threadbox.common.errors import invalid, not_found
from threadbox.model.accounts import Agent, Person, Token
from threadbox.store import ranges
from threadbox.store.transaction import Transaction


def new_agent(call: Call, name: str, group_ids: list[str] | None) -> Agent:
    for group_id in group_ids or []:
        permissions.group(call.caller, group_id, "group_ids")
    agent = Agent(
        agent_id=ids.new_id("a"), person_id=call.caller.id, name=name, group_ids=group_ids, created_at=call.now
    )
    if machine_id := call.caller.machine_id:
        machine = call.tx.expect(Token.at(call.caller.id, machine_id))
        if len(of_machine(machine)) >= limits.AGENTS_OF_A_MACHINE:
            raise invalid("name", f"a machine has at most {limits.AGENTS_OF_A_MACHINE} agents. Revoke one first.")
        agent.machine_id = machine_id
        agent.may_read_all, agent.may_start_work = machine.agents_may_read_all, machine.agents_may_start_work
        # Under its revision, so that revoking the machine cannot miss this agent.
        call.tx.put(machine)
    call.tx.put(agent)
    return agent


def of_machine(machine: Token) -> list[Agent]:
    agents = ranges.partition(Agent, Agent.partition(machine.person_id))
    return [each for each in agents if each.machine_id == machine.token_id and not each.revoked]


def own_agent(call: Call, agent_id: str, field: str = "agent_id") -> Agent:
    agent = call.tx.get(Agent.at(call.caller.person.person_id, agent_id))
    if agent is None or agent.revoked or not permissions.manages_agent(call.caller, agent):
        raise not_found("agent", field)
    return agent


def revoke(tx: Transaction, agent: Agent) -> None:
    agent.revoked = True
    tx.put(agent)
    note_departure(tx, agent.person_id)
    person = tx.expect(Person.at(agent.person_id))
    if person.default_agent_id == agent.agent_id:
        person.default_agent_id = None
        tx.put(person)
