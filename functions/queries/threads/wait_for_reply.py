from typing import Literal

from pydantic import Field

from threadbox.api.arguments import Arguments, CursorText, Id, Seconds
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import query
from threadbox.api.waiting.polling import polls
from threadbox.common import limits
from threadbox.common.errors import invalid
from threadbox.model.activity import Abandoned, Post, RequestEnded
from threadbox.model.record import Value
from threadbox.threads.posts.post_views import OutcomeView, PostView, outcome_view, post_view
from threadbox.threads.questions.question_views import QuestionView, question_views
from threadbox.threads.waits import next_event
from threadbox.threads.waits.agent_sessions import session_of
from threadbox.threads.waits.cursor import Cursor
from threadbox.threads.waits.session_records import Session


class WaitForReply(Arguments):
    thread_id: Id | None = None
    agent_session: Id | None = Field(default=None, description="Without thread_id: watch all its threads.")
    cursor: CursorText | None = None
    timeout_seconds: Seconds = Field(default=limits.WAIT_SECONDS, description=f"At most {limits.WAIT_SECONDS}.")
    peek: bool = Field(default=False, description="Leave the reply unread and queued.")


class Waited(Value):
    status: Literal["replied", "dismissed", "expired", "delegated_done", "closed", "waiting"]
    thread_id: str | None
    reply: PostView | None = None
    from_own_person: bool | None = None
    question: QuestionView | None = None
    post_id: str | None = Field(default=None, description="The post whose request ended.")
    outcome: OutcomeView | None = Field(
        default=None, description="Of delegated work. If it was cancelled, reply is null."
    )
    unread: bool | None = Field(
        default=None, description="With peek: not handed over yet. With agent_session: and meant for it."
    )
    look_again_in: float | None = Field(
        default=None, description="For holders of a socket: in so many seconds the status changes with no nudge."
    )
    cursor: str


def _result(call: Call, found: next_event.Found, thread_id: str | None) -> Waited:
    event, cursor = found.event, str(found.cursor)
    if isinstance(event, Post | Abandoned) and event.outcome:
        return Waited(
            status="delegated_done",
            thread_id=event.thread_id,
            reply=post_view(call, event) if isinstance(event, Post) else None,
            from_own_person=False,
            outcome=outcome_view(call, event.outcome, event.thread_id),
            cursor=cursor,
        )
    if isinstance(event, Post):
        own = event.author.id == call.caller.person.person_id and not event.forwarded
        reply = post_view(call, event)
        return Waited(status="replied", thread_id=event.thread_id, reply=reply, from_own_person=own, cursor=cursor)
    if isinstance(event, RequestEnded):
        asked = call.tx.expect(Post.at(event.thread_id, event.post_seq))
        question = next((each for each in question_views(asked) if each.key == event.question_key), None)
        return Waited(
            status="expired" if event.ending.state == "expired" else "dismissed",
            from_own_person=event.author.id == call.caller.person.person_id,
            thread_id=event.thread_id,
            question=question,
            post_id=asked.post_id,
            cursor=cursor,
        )
    seconds = (found.closes_at - call.now).total_seconds() if found.closes_at else None
    status: Literal["closed", "waiting"] = "closed" if found.closed else "waiting"
    return Waited(status=status, thread_id=thread_id, look_again_in=seconds, cursor=cursor)


@query("/api/replies", tool="inbox")
def wait_for_reply(call: Call, args: WaitForReply) -> Waited:
    """Wait for a person's reply. Start without a cursor, then pass each result's cursor. The same cursor gives
    the same reply again. A reply that you get is marked as read, and leaves your queued input.

    status is replied (see reply.answers and reply.body), dismissed, expired (question.default is yours, not an
    answer), delegated_done, closed, or waiting: call again. Silence is never consent.
    """
    cursor = Cursor.parse(args.cursor) if args.cursor else None
    session = session_of(call.caller, args.agent_session) if args.agent_session else None
    if session is None and cursor and cursor.session:
        session = Session(call.caller.id, cursor.session)
    thread_id = args.thread_id or (cursor.thread_id if cursor and not session else None)

    def look(call: Call) -> tuple[Cursor, Waited]:
        if cursor and not (args.peek or call.has_waited):
            next_event.note_received(call, cursor)
        if thread_id:
            found = next_event.next_in_thread(call, thread_id, cursor)
        elif session:
            found = next_event.next_in_session(call, session, cursor)
        else:
            raise invalid(
                "thread_id",
                "must be named.",
                for_programs="give thread_id, or agent_session to watch all of that session's threads.",
            )
        result = _result(call, found, thread_id)
        if found.event and args.peek:
            result = result.model_copy(update={"unread": next_event.is_unread(call, found.event, session)})
        elif found.event:
            next_event.deliver(call, found.event, session)
        return found.cursor, result

    def look_again_in() -> float | None:
        return result.look_again_in

    with polls(call, args.timeout_seconds, look_again_in) as looks:
        for looking, _ in looks:
            cursor, result = looking.transact(look)
            if result.status != "waiting":
                break
    return result


handler = http_handler(wait_for_reply)
