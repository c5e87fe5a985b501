from dataclasses import replace

from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.common import limits
from threadbox.common.errors import not_found
from threadbox.model.accounts import Agent, Caller
from threadbox.model.head import Head
from threadbox.sockets import nudges
from threadbox.threads.conversations import conversations
from threadbox.threads.conversations.conversation_records import Conversation, Reporter
from threadbox.threads.load import open_thread
from threadbox.threads.routing.follow_route import follow
from threadbox.threads.thread_results import ThreadResult
from threadbox.threads.thread_views import thread_view
from threadbox.threads.waits.agent_sessions import record_send


class OpenConversation(CommandArguments):
    conversation_id: Id


def _tell_its_machine(call: Call, args: OpenConversation, result: ThreadResult) -> None:
    conversation = call.tx.get(Conversation.at(call.caller.id, args.conversation_id))
    if conversation and conversation.clients_id:
        nudges.nudge_own(call.caller.id, conversation.agent_id)


@command("/api/conversations/{conversation_id}/open", who="people", afterwards=_tell_its_machine)
def open_conversation(call: Call, args: OpenConversation) -> ThreadResult:
    """A conversation's thread. One in a terminal gets it now if need be, and its machine posts its last words."""
    if (conversation := call.tx.get(Conversation.at(call.caller.id, args.conversation_id))) is None:
        raise not_found("conversation", "conversation_id")
    if conversation.thread_id:
        return ThreadResult(thread=thread_view(call, open_thread(call, conversation.thread_id)))
    assert conversation.clients_id
    if reporter := call.tx.get(Reporter.at(call.caller.id, conversation.reporter_id)):
        reporter.wanted = [*dict.fromkeys([*reporter.wanted, conversation.clients_id])][-limits.CONVERSATIONS :]
        call.tx.put(reporter)
    return ThreadResult(thread=thread_view(call, _its_thread(call, conversation, conversation.clients_id)))


def _its_thread(call: Call, conversation: Conversation, clients_id: str) -> Head:
    """As the agent's own first message would start it, so that a reply finds the conversation from the first moment."""
    agent = Caller(call.caller.person, call.tx.expect(Agent.at(call.caller.id, conversation.agent_id)))
    project, as_the_agent = conversation.project.name if conversation.project else None, replace(call, caller=agent)
    route = conversations.route_to_its_thread(agent, conversation.client, clients_id, project)
    head = follow(as_the_agent, route, conversation.title or f"Work in {project}", None, lambda thread_id: [])
    if not head.rev:
        head.last_agent_id = agent.id
        record_send(as_the_agent, clients_id, head)
    return head


handler = http_handler(open_conversation)
