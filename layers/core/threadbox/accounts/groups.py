"""Groups, their members, and who can read in a scope."""

from collections.abc import Iterator

from threadbox.access import permissions
from threadbox.accounts.departures import note_departure
from threadbox.api.call import Call
from threadbox.common import limits
from threadbox.common.errors import invalid
from threadbox.model.accounts import Agent, Caller, Group, Membership, Person, Role
from threadbox.store import ranges
from threadbox.store.transaction import Transaction


def open_group(call: Call, group_id: str) -> Group:
    call.scopes_used.add(permissions.group(call.caller, group_id).id)
    group = call.tx.expect(Group.at(group_id))
    people = people_in(call, group_id)
    # Earlier releases left a removed person among the members.
    group.member_ids = [each.person_id for each in people]
    writers = [each.person_id for each in people if permissions.can_write(Caller(each, None), group_id)]
    if writers and group.owner_id not in writers:
        # Its owner has left or been removed, so it passes to the earliest member.
        group.owner_id = writers[0]
    return group


def is_orphaned(tx: Transaction, group: Group) -> bool:
    """Nobody is left who could write in it, or let anybody in."""
    tx.prefetch(*map(Person.at, group.member_ids))
    people = (tx.expect(Person.at(each)) for each in group.member_ids)
    return not any(permissions.can_write(Caller(each, None), group.group_id) for each in people)


def set_role(tx: Transaction, group: Group, person: Person, role: Role | None) -> None:
    """The person's own item says what they reach, so that authenticating reads no group."""
    if role is None:
        group.member_ids.remove(person.person_id)
        del person.memberships[group.group_id]
        note_departure(tx, person.person_id)
    else:
        group.member_ids = list(dict.fromkeys([*group.member_ids, person.person_id]))
        person.memberships[group.group_id] = Membership(group_name=group.name, role=role)
    if len(group.member_ids) > limits.GROUP_PEOPLE:
        raise invalid("person_id", f"a group holds at most {limits.GROUP_PEOPLE} people. Remove one first.")
    if len(person.memberships) > limits.GROUPS:
        raise invalid("group_id", f"a person is in at most {limits.GROUPS} groups. Leave one first.")
    tx.put(group)
    tx.put(person)


def people_in(call: Call, scope_id: str) -> list[Person]:
    if scope_id == call.caller.person.person_id:
        return [call.caller.person]
    keys = [Person.at(person_id) for person_id in call.tx.expect(Group.at(scope_id)).member_ids]
    call.tx.prefetch(*keys)
    return [person for person in map(call.tx.expect, keys) if not person.removed]


def readers_in(call: Call, scope_id: str) -> Iterator[Caller]:
    """Every person and agent who can read in a scope."""
    for person in people_in(call, scope_id):
        agents = [agent for agent in ranges.partition(Agent, Agent.partition(person.person_id)) if not agent.revoked]
        callers = (Caller(person, agent) for agent in [None, *agents])
        yield from (each for each in callers if permissions.can_read(each, scope_id))


def find_reader(call: Call, scope_id: str, participant_id: str) -> Caller | None:
    """The person or agent with this id, if they can read in the scope."""

    def among(people: list[Person]) -> Caller | None:
        call.tx.prefetch(*(Agent.at(person.person_id, participant_id) for person in people))
        for person in people:
            agent = call.tx.get(Agent.at(person.person_id, participant_id))
            if person.person_id == participant_id or (agent and not agent.revoked):
                return Caller(person, agent)
        return None

    found = among([call.caller.person]) or among(people_in(call, scope_id))
    return found if found and permissions.can_read(found, scope_id) else None
