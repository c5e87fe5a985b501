"""Who may do what. Every check of access is one of these."""

from typing import Literal, NamedTuple

from threadbox.common.errors import Refusal, invalid, not_found
from threadbox.model.accounts import Agent, Caller, Group
from threadbox.model.files import File
from threadbox.model.head import Head
from threadbox.model.subscriptions import Subscription

Who = Literal["anyone", "agents", "people", "admins"]

HOME_NAME = "Home"
HOME = "home"
"""Stands for the caller's home where a group's id would."""


class Scope(NamedTuple):
    id: str
    name: str
    writable: bool


def scopes(caller: Caller) -> dict[str, Scope]:
    """Every scope that the caller reaches."""
    if caller.has_departed:
        return {}
    person = caller.person
    reached = [Scope(person.person_id, HOME_NAME, writable=True)]
    reached += [Scope(id, part.group_name, part.role == "member") for id, part in person.memberships.items()]
    assigned = caller.agent.group_ids if caller.agent else None
    return {scope.id: scope for scope in reached if assigned is None or scope.id in assigned}


def can_read(caller: Caller, scope_id: str) -> bool:
    return scope_id in scopes(caller)


def can_write(caller: Caller, scope_id: str) -> bool:
    return can_read(caller, scope_id) and scopes(caller)[scope_id].writable


def require_write(caller: Caller, scope_id: str) -> None:
    if not can_write(caller, scope_id):
        raise Refusal("forbidden", "You can only read in this group. Ask its owner to make you a member.")


def group(caller: Caller, group_id: str, field: str = "group_id") -> Scope:
    if group_id not in caller.person.memberships or not can_read(caller, group_id):
        raise not_found("group", field)
    return scopes(caller)[group_id]


def group_id_of(caller: Caller, scope_id: str) -> str | None:
    return scope_id if scope_id in caller.person.memberships else None


def scopes_to_read(caller: Caller, group_id: str | None) -> list[str]:
    return [_named(caller, group_id).id] if group_id else list(scopes(caller))


def _named(caller: Caller, group_id: str) -> Scope:
    home = scopes(caller).get(caller.person.person_id)
    return home if home and group_id == HOME else group(caller, group_id)


def scope_to_create_in(caller: Caller, group_id: str | None) -> Scope:
    reached = scopes(caller)
    if group_id:
        scope = _named(caller, group_id)
    elif caller.person.person_id in reached:
        scope = reached[caller.person.person_id]
    elif len(reached) == 1:
        [scope] = reached.values()
    elif reached:
        choices = ", ".join(f"{each.id} ({each.name})" for each in reached.values())
        raise invalid(
            "group_id", "this agent is in several groups, so it must choose one.", advice=f"They are: {choices}."
        )
    else:
        raise Refusal("forbidden", "This agent is restricted and has no group left. Ask its person to assign one.")
    require_write(caller, scope.id)
    return scope


def may_call(caller: Caller, who: Who) -> bool:
    if caller.agent:
        return who in ("anyone", "agents")
    return who in ("anyone", "people") or (who == "admins" and caller.person.admin)


def require_may_call(caller: Caller, who: Who) -> None:
    if not may_call(caller, who):
        advice = {"admins": "Ask an admin", "people": "Ask your person", "agents": "Use an agent's token"}[who]
        raise Refusal("forbidden", f"Only {who} can do this. {advice}.")


def may_direct(person_id: str, agent: Agent, scope_id: str) -> bool:
    """Whether a person and their agents may assign an agent, or queue its input."""
    return agent.person_id == person_id or scope_id in agent.shared_group_ids


def require_may_direct(caller: Caller, assignee: Caller, scope_id: str) -> None:
    if assignee.agent is None or not may_direct(caller.person.person_id, assignee.agent, scope_id):
        raise Refusal("forbidden", "That agent is somebody else's. Ask them to share it with this group.", "assignee")
    if not can_write(assignee, scope_id):
        raise Refusal("forbidden", "That agent can only read in this group. Choose another.", "assignee")


def may_manage(caller: Caller, owner_id: str | None) -> bool:
    """Whether somebody who is in a group may change its members."""
    return caller.id == owner_id or caller.person.admin


def require_manages(caller: Caller, group: Group) -> None:
    if not may_manage(caller, group.owner_id):
        raise Refusal("forbidden", "Only the group's owner, or an admin who is in it, can change its members.")


def require_owner(caller: Caller, head: Head) -> None:
    if caller.id != head.owner.id:
        raise Refusal("forbidden", "Only the person who owns a thread can settle it. Post your conclusion instead.")


def can_read_file(caller: Caller, file: File) -> bool:
    """Its uploader, whoever reaches its owner's home, and the readers of any scope where it has been attached."""
    return caller.id == file.uploader_id or any(can_read(caller, id) for id in [file.person_id, *file.scope_ids])


def require_may_attach(caller: Caller, file: File, scope_id: str, field: str) -> None:
    if file.person_id != caller.person.person_id and scope_id not in file.scope_ids:
        raise Refusal("forbidden", "Only its owner can share a file further. Upload a copy.", field)


def require_owns_file(caller: Caller, file: File) -> None:
    if caller.id != file.person_id:
        raise Refusal("forbidden", "Only the person who owns a file can delete it.", "file_id")


def manages_subscription(caller: Caller, subscription: Subscription) -> bool:
    """Its subscriber, and an agent's person."""
    return caller.id in (subscription.subscriber_id, subscription.person_id)
