from datetime import timedelta
from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import LIST, Arguments, CommandArguments, Count, Id, Name, Title
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import ids, limits
from threadbox.sockets import nudges
from threadbox.threads.conversations import conversations
from threadbox.threads.conversations.conversation_records import Conversation, Reporter, State


class ConversationArguments(Arguments):
    id: Id = Field(description="With client, the task_id of its messages. Without, the id of a worker's thread.")
    client: Id | None = None
    state: State
    seconds: Count = Field(default=0, description="For how long it has been in that state.")
    title: Title = ""
    project: Name | None = None


class ReportConversations(CommandArguments):
    reporter: Name = Field(description="Tells you from the others who report with this agent's token.")
    machine: Name
    conversations: Annotated[list[ConversationArguments], Field(max_length=limits.CONVERSATIONS), LIST] = Field(
        default=[], description="Those that have changed."
    )
    online_seconds: Annotated[int, Field(ge=0, le=limits.LEASE_SECONDS)] = Field(
        default=300, description="From now. After that, or with 0 at once, all of yours count as ended."
    )
    opened: Annotated[list[Id], Field(max_length=limits.CONVERSATIONS), LIST] = Field(
        default=[], description="Those of wanted that you have dealt with."
    )


class ConversationsReported(Result):
    wanted: list[str] = Field(description="The ids of those that your person has opened: send their last words.")


def _tell_tabs(call: Call, args: ReportConversations, result: ConversationsReported) -> None:
    if args.conversations or not args.online_seconds:
        nudges.nudge_own(call.caller.person.person_id)


@command("/api/conversations", who="agents", keeps_receipt=False, during_moves=True, afterwards=_tell_tabs)
def report_conversations(call: Call, args: ReportConversations) -> ConversationsReported:
    """Say what state your conversations are in. Call it again before online_seconds run out."""
    person_id, reporter_id = call.caller.person.person_id, ids.digest(call.caller.id, args.reporter)
    reporter = call.tx.get_or(Reporter(person_id=person_id, reporter_id=reporter_id, online_until=call.now))
    reporter.machine, reporter.has_left = args.machine, not args.online_seconds
    reporter.online_until = call.now + timedelta(seconds=args.online_seconds)
    reporter.wanted = [each for each in reporter.wanted if each not in args.opened]
    call.tx.put(reporter)
    for each in args.conversations:
        call.tx.overwrite(_record(call, reporter, each))
    return ConversationsReported(wanted=reporter.wanted)


def _record(call: Call, reporter: Reporter, given: ConversationArguments) -> Conversation:
    record = Conversation(
        person_id=reporter.person_id,
        conversation_id=ids.digest(call.caller.id, given.id),
        agent_id=call.caller.id,
        reporter_id=reporter.reporter_id,
        machine=reporter.machine,
        state=given.state,
        since=call.now - timedelta(seconds=given.seconds),
        thread_id=None if given.client else given.id,
    )
    if given.client:
        route = conversations.route_to_its_thread(call.caller, given.client, given.id, given.project)
        record.conversation_id, record.project = conversations.pointer_id(call.caller, route), route.place.project
        record.client, record.clients_id, record.title = given.client, given.id, given.title
    return record


handler = http_handler(report_conversations)
