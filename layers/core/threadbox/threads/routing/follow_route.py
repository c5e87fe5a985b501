"""Following a route to its thread, or starting the thread that it leads to from now on."""

from collections.abc import Callable

from threadbox.access import permissions
from threadbox.api.call import Call
from threadbox.model.head import Head
from threadbox.model.record import Key, Record
from threadbox.threads.load import find_thread, open_thread
from threadbox.threads.routing import routing_rules
from threadbox.threads.routing.pointer_records import KnownProject, Pointer
from threadbox.threads.routing.routing_rules import Route
from threadbox.threads.start import start_thread


def route_keys(route: Route) -> list[Key[Record]]:
    return [Pointer.at(route.pointer_id), KnownProject.at(route.place.scope_id, route.place.project.id)]


def follow(
    call: Call, route: Route, title: str, thread_name: str | None, keys_for: Callable[[str], list[Key[Record]]]
) -> Head:
    """`keys_for` names what else to read in the same call as the thread's head."""
    pointer = call.tx.get_or(Pointer(pointer_id=route.pointer_id, thread_id=""))
    if not (permissions.may_read_all(call.caller) or _leads_to_its_own(call, route, pointer)):
        route = routing_rules.kept_apart(route, call.caller)
        pointer = call.tx.get_or(Pointer(pointer_id=route.pointer_id, thread_id=""))
    if pointer.rev:
        call.tx.prefetch(*keys_for(pointer.thread_id))
        current = open_thread(call, pointer.thread_id, "task_id")
        if route.by == "task":
            permissions.require_is_of_task(current, route.pointer_id)
        if routing_rules.joins(route, current):
            call.tx.rely_on(pointer)
            return current
        call.tx.rely_on(current)

    head = start_thread(call, route.place, title)
    head.thread_name = thread_name if route.by == "name" else None
    head.origin = route.pointer_id if route.by == "task" else None
    # Of the senders who race to move the pointer one commits; the others start again and join its thread.
    pointer.thread_id = head.thread_id
    call.tx.put(pointer)
    return head


def _leads_to_its_own(call: Call, route: Route, pointer: Pointer) -> bool:
    head = find_thread(call, pointer.thread_id) if pointer.rev else None
    return head is not None and routing_rules.joins(route, head)
