"""Finding a conversation, and the thread of one that is in a terminal."""

from threadbox.access import permissions
from threadbox.api.call import Call
from threadbox.model.accounts import Caller
from threadbox.model.head import Head
from threadbox.threads.conversations.conversation_records import Conversation
from threadbox.threads.routing import routing_rules
from threadbox.threads.routing.routing_rules import Address, Route


def in_a_terminal(call: Call, head: Head) -> Conversation | None:
    """The one that began a thread, if it is the caller's person's."""
    return call.tx.get(Conversation.at(call.caller.person.person_id, head.origin)) if head.origin else None


def route_to_its_thread(agent: Caller, client: str, clients_id: str, project: str | None) -> Route:
    """The one that its hooks' messages take."""
    return routing_rules.route(agent, Address(client=client, task_id=clients_id, project=project), None)


def pointer_id(agent: Caller, route: Route) -> str:
    return (route if permissions.may_read_all(agent) else routing_rules.kept_apart(route, agent)).pointer_id
