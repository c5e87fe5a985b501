from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from threadbox.api.arguments import NOT_FOR_MODELS, Id, Name, Title
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import ids, limits, names, text
from threadbox.common.errors import Refusal, invalid
from threadbox.model.accounts import Agent, Caller
from threadbox.model.activity import Post
from threadbox.model.files import File
from threadbox.model.head import Project
from threadbox.model.record import Key, Record
from threadbox.model.work import Outcome
from threadbox.threads import project_rules
from threadbox.threads.contexts.context_records import Context
from threadbox.threads.load import open_context, open_post, reader_of
from threadbox.threads.posts.append import append_post, opening_of, posting_keys
from threadbox.threads.posts.post_arguments import PostArguments
from threadbox.threads.posts.post_views import earlier_view, post_url
from threadbox.threads.questions.question_views import QuestionView, question_views
from threadbox.threads.read_state.reader_records import Reader
from threadbox.threads.routing import routing_rules
from threadbox.threads.routing.follow_route import follow, route_keys
from threadbox.threads.signals.push_status import Notification, checked_again, notification_of
from threadbox.threads.waits.agent_sessions import record_send, session_of
from threadbox.threads.waits.session_records import Mailbox, Watcher


class SendMessage(PostArguments):
    EMPTY_IS_A_VALUE = frozenset({"thread"})

    subject: Title | None = Field(default=None, description="A new thread's title.")
    project: Name | None = Field(default=None, description="A label, such as the repository's name.")
    reply_to: Id | None = Field(default=None, description="A post_id.")
    task_id: Id | None = None
    client: Id | None = None
    thread: Annotated[str, Field(max_length=limits.BODY_BYTES)] | None = Field(default=None, description="A name.")
    agent_session: Id | None = None
    group_id: Id | None = None
    context_id: Id | None = None
    assignee: Id | None = Field(default=None, description="An agent's id, to give it work.")
    outcome: Literal["finished", "failed"] | None = Field(
        default=None,
        description="These are an agent's last words of a turn, so its person is told that they are ready.",
        json_schema_extra=NOT_FOR_MODELS,
    )

    def receipt_id(self, caller: Caller, request_id: str) -> str:
        """A task's request ids belong to the task, whichever of the person's agents carries it on."""
        if self.task_id:
            return ids.digest(caller.person.person_id, self.client, self.task_id, request_id)
        return super().receipt_id(caller, request_id)

    @property
    def unaddressed(self) -> bool:
        return not (self.reply_to or self.task_id or self.agent_session) and self.thread is None

    def address(self) -> routing_rules.Address:
        """Checks only the arguments that routing goes by, since the others are ignored."""
        name = None if self.task_id or self.thread is None else self.thread.strip()
        if self.task_id and not (self.client and self.request_id):
            raise invalid(
                "request_id" if self.client else "client",
                "must be named for a task.",
                for_programs="required with task_id. Add it.",
            )
        if name is not None and not names.is_name(name):
            raise invalid("thread", names.NAME_RULE)
        return routing_rules.Address(self.agent_session, name, self.client, self.task_id, self.project, self.group_id)


class MessageSent(Result):
    thread_id: str
    post_id: str
    new_thread: bool
    thread_name: str | None
    project: Project
    agent_session: str | None
    questions: list[QuestionView]
    unread_reply: bool = Field(description="A person wrote in the thread earlier, and you have not read it.")
    cursor: str
    url: str
    notification: Notification

    def for_receipt(self) -> dict[str, Any]:
        return super().for_receipt() | {"questions": []}

    @classmethod
    def from_receipt(cls, call: Call, kept: dict[str, Any]) -> Self:
        post = earlier_view(call, kept["post_id"])
        notification = checked_again(call, kept["notification"], post.post_id, post.current_revision_id)
        return cls.model_validate(kept | {"questions": post.questions, "notification": notification})


def _in_thread(call: Call, args: SendMessage, thread_id: str) -> list[Key[Record]]:
    watcher = [Watcher.at(thread_id, session_of(call.caller, args.agent_session))] if args.agent_session else []
    return [*posting_keys(call, thread_id), Reader.at(thread_id, call.caller.id), *watcher]


def _first_reads(call: Call, args: SendMessage) -> list[Key[Record]]:
    """Only a guess at what the send needs, so a refusal here is left for after the receipt is checked."""
    keys: list[Key[Record]] = [Mailbox.at(session_of(call.caller, args.agent_session))] if args.agent_session else []
    keys += [
        Agent.at(call.caller.person.person_id, id) for id in [args.assignee, *(each.id for each in args.mentions)] if id
    ]
    keys += map(File.at, args.attachment_ids)
    keys += [Context.at(args.context_id)] if args.context_id else []
    if replied := ids.parse_post_id(args.reply_to or ""):
        keys += [Post.at(*replied), *_in_thread(call, args, replied[0])]
    elif not args.unaddressed:
        with suppress(Refusal):
            keys += route_keys(
                routing_rules.route(call.caller, args.address(), Context.likely_origin(args.context_id or ""))
            )
    return keys


@command("/api/messages", tool="inbox", first_reads=_first_reads)
def send_message(call: Call, args: SendMessage) -> MessageSent:
    """Write to your person's inbox: a result, an update or questions. After asking, call wait_for_reply.

    It lands by the first that applies. 1) reply_to: that post's thread. 2) task_id, with client and request_id:
    that task's one thread, for ever. 3) thread: the open thread of that name in the project, shared by all agents,
    else a new one. 4) agent_session: your session's open thread in the project, else a new one. 5) A new thread;
    pass the agent_session in the result from then on.

    Give options and a recommendation, so that one tap answers. If the result has unread_reply, call read_thread.
    """
    content = args.content(context_id=args.context_id, assignee_id=args.assignee)
    if args.unaddressed:
        args = args.model_copy(update={"agent_session": ids.new_id("s")})
        call.tx.prefetch(*_first_reads(call, args))

    if args.reply_to:
        head, _ = open_post(call, args.reply_to, "reply_to")
    else:
        address = args.address()
        title = args.subject or text.first_line(opening_of(call, content))
        origin = open_context(call, args.context_id).origin if args.context_id else None
        route = routing_rules.route(call.caller, address, origin)
        head = follow(call, route, title, address.thread_name, lambda thread_id: _in_thread(call, args, thread_id))

    if args.outcome:
        if call.caller.agent is None:
            raise invalid(
                "outcome", "only an agent's message can end a turn.", advice="Send this with an agent's token."
            )
        outcome = Outcome(thread_id=head.thread_id, scope_id=head.scope_id, failed=args.outcome == "failed")
        content = replace(content, outcome=outcome)
        head.summary = text.cut(opening_of(call, content).strip(), limits.DEFAULT_SUMMARY)
    post = append_post(call, head, replace(content, agent_session=args.agent_session))
    cursor = record_send(call, args.agent_session, head)
    replied_to = call.caller.agent is not None and head.last_reply > 0
    return MessageSent(
        thread_id=head.thread_id,
        post_id=post.post_id,
        new_thread=not head.rev,
        thread_name=head.thread_name,
        project=project_rules.as_called_by(call.caller, head.project),
        agent_session=args.agent_session,
        questions=question_views(post),
        unread_reply=replied_to and head.last_reply > reader_of(call.tx, head.thread_id, call.caller.id).handed,
        cursor=str(cursor),
        url=post_url(call, post),
        notification=notification_of(call, head, post),
    )


handler = http_handler(send_message)
