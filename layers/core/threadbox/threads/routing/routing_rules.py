"""Where a message lands when it is not a reply."""

from dataclasses import dataclass, replace
from typing import Literal

from threadbox.common import ids, names
from threadbox.model.accounts import Caller
from threadbox.model.head import Head
from threadbox.threads.contexts.context_records import Origin
from threadbox.threads.lifecycle import lifecycle_rules
from threadbox.threads.routing import placement_rules
from threadbox.threads.routing.placement_rules import Place


@dataclass(frozen=True)
class Address:
    """A message's routing arguments."""

    agent_session: str | None = None
    thread_name: str | None = None
    client: str | None = None
    task_id: str | None = None
    project: str | None = None
    group_id: str | None = None


@dataclass(frozen=True)
class Route:
    by: Literal["task", "name", "agent_session"]
    pointer_id: str
    place: Place


def route(caller: Caller, address: Address, context: Origin | None) -> Route:
    """The first that applies: the task, the thread's name, the agent session."""
    place = placement_rules.place(
        caller, address.group_id, address.project, context, at_home=address.task_id is not None
    )
    within = place.scope_id, place.project.id
    if address.task_id:
        return Route("task", ids.digest("task", caller.person.person_id, address.client, address.task_id), place)
    if address.thread_name:
        return Route("name", ids.digest("name", *within, names.fold(address.thread_name)), place)
    return Route("agent_session", ids.digest("agent_session", *within, caller.id, address.agent_session), place)


def kept_apart(route: Route, caller: Caller) -> Route:
    """For a caller that reaches only its own threads. Under a shared name, others would write into its thread."""
    return route if route.by == "agent_session" else replace(route, pointer_id=ids.digest(route.pointer_id, caller.id))


def joins(route: Route, current: Head) -> bool:
    """A task keeps its thread for ever. A name or an agent session moves on once its thread is done."""
    return route.by == "task" or not lifecycle_rules.is_done(current)
