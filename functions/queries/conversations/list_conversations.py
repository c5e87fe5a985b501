from datetime import datetime

from pydantic import Field

from threadbox.api import paging
from threadbox.api.arguments import Id, PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.common import limits, text
from threadbox.model.accounts import Agent, Participant
from threadbox.model.head import Head, Project
from threadbox.model.record import Value, latest_first
from threadbox.store import ranges
from threadbox.threads import project_rules
from threadbox.threads.conversations import conversation_rules, conversations
from threadbox.threads.conversations.conversation_records import LISTED_FOR, Conversation, Reporter, State
from threadbox.threads.conversations.conversation_rules import Standing
from threadbox.threads.load import find_thread, open_thread
from threadbox.threads.routing.pointer_records import Pointer
from threadbox.threads.steps import round_logs
from threadbox.threads.work.workers import online, workers_of


class ListConversations(PageArguments):
    thread_id: Id | None = Field(default=None, description="Only the one in a terminal that began this thread.")


class ConversationView(Value):
    conversation_id: str
    title: str
    project: Project
    machine: str
    agent: Participant
    in_terminal: bool
    state: State
    since: datetime
    out_of_touch: bool = Field(description="It counts as ended because its machine no longer reports, as when asleep.")
    doing: str = Field(description="The latest step of a worker's running round.")
    thread_id: str | None = Field(description="Null for one in a terminal that has not written. See open_conversation.")
    continue_with: Participant | None = Field(
        description="With thread_id, if it has ended: an agent whose worker can go on with it once it is assigned."
    )


class _Found(Value):
    conversation: Conversation
    standing: Standing

    @property
    def order(self) -> str:
        rank = conversation_rules.ORDER.index(self.standing.state)
        return f"{rank}{latest_first(self.standing.since)}{self.conversation.conversation_id}"


@query("/api/conversations", who="people")
def list_conversations(call: Call, args: ListConversations) -> Page[ConversationView]:
    """The conversations on all your machines, those that are stopped first. One that has ended is listed for a week."""
    if args.thread_id:
        known = [*filter(None, [conversations.in_a_terminal(call, open_thread(call, args.thread_id))])]
    else:
        known = [*ranges.partition(Conversation, Conversation.partition(call.caller.id))]
    page = paging.sorted_page(_with_standings(call, known), lambda each: each.order, args, call.room)
    listed = [each.conversation for each in page.items]
    call.tx.prefetch(
        *(Head.at(each.thread_id) if each.thread_id else Pointer.at(each.conversation_id) for each in listed),
        *(Agent.at(call.caller.id, each.agent_id) for each in listed),
    )
    call.tx.prefetch(*(Head.at(thread_id) for each in listed if (thread_id := _thread_id(call, each))))
    views = (_view(call, each.conversation, each.standing, is_alone=bool(args.thread_id)) for each in page.items)
    return Page(items=[*filter(None, views)], next_cursor=page.next_cursor)


def _with_standings(call: Call, known: list[Conversation]) -> list[_Found]:
    live = [each for each in known if each.state != "ended"]
    call.tx.prefetch(
        *(Reporter.at(call.caller.id, each.reporter_id) for each in live),
        *(Head.at(each.thread_id) for each in live if each.thread_id),
    )
    found = []
    for each in known:
        reporter = call.tx.get(Reporter.at(call.caller.id, each.reporter_id)) if each.state != "ended" else None
        head = find_thread(call, each.thread_id) if reporter and each.thread_id else None
        standing = conversation_rules.standing(each, reporter, head, call.now)
        if standing.state != "ended" or call.now < standing.since + LISTED_FOR:
            found.append(_Found(conversation=each, standing=standing))
    return found


def _thread_id(call: Call, conversation: Conversation) -> str | None:
    pointer = None if conversation.thread_id else call.tx.get(Pointer.at(conversation.conversation_id))
    return pointer.thread_id if pointer else conversation.thread_id


def _view(call: Call, conversation: Conversation, standing: Standing, *, is_alone: bool) -> ConversationView | None:
    """None for one that is not the caller's to see, or that a worker has gone on with and so lists itself."""
    head = find_thread(call, thread_id) if (thread_id := _thread_id(call, conversation)) else None
    agent, in_terminal = call.tx.expect(Agent.at(call.caller.id, conversation.agent_id)), not conversation.thread_id
    project = head.project if head else conversation.project
    has_moved = in_terminal and standing.state == "ended" and head and head.work.rounds
    if project is None or has_moved or agent.revoked:
        return None
    return ConversationView(
        conversation_id=conversation.conversation_id,
        title=head.title if head else conversation.title or f"Work in {project.name}",
        project=project_rules.as_called_by(call.caller, project),
        machine=conversation.machine,
        agent=agent.participant,
        in_terminal=in_terminal,
        **standing._asdict(),
        doing=_latest_step(head) if head and head.work.round else "",
        thread_id=head.thread_id if head else None,
        continue_with=_continuing_agent(call, conversation) if is_alone and standing.state == "ended" else None,
    )


def _latest_step(head: Head) -> str:
    logs = round_logs.between(head, head.work.rounds, head.work.rounds)
    steps = (step for log in logs for step in round_logs.newest_steps_first(head, log, page_size=2))
    return next((text.cut(text.one_line(each.title), limits.STEP) for each in steps), "")


def _continuing_agent(call: Call, conversation: Conversation) -> Participant | None:
    workers = online(workers_of(call.caller.id), call.now)
    able = (each for each in workers if conversation_rules.can_continue(each, conversation))
    agents = (call.tx.expect(Agent.at(call.caller.id, each.agent_id)) for each in able)
    return next((each.participant for each in agents if not each.revoked), None)
