from dataclasses import replace
from functools import partial
from itertools import islice, tee

from pydantic import Field

from threadbox.access import permissions
from threadbox.api import paging
from threadbox.api.arguments import Count, Id, PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.common import sizes
from threadbox.common.errors import invalid
from threadbox.inbox import section_rules
from threadbox.inbox.row_inputs import load_row_inputs
from threadbox.inbox.row_records import Row
from threadbox.inbox.row_views import row_view
from threadbox.model.record import Value
from threadbox.store import ranges
from threadbox.threads import log
from threadbox.threads.load import find_thread, open_post, open_thread
from threadbox.threads.posts import privacy_rules
from threadbox.threads.posts.post_views import PostView, post_view
from threadbox.threads.thread_views import ThreadView, preview_for, thread_view
from threadbox.threads.waits import next_event
from threadbox.threads.waits.agent_sessions import session_of
from threadbox.threads.waits.cursor import Cursor
from threadbox.threads.waits.session_records import Session, SessionThread


class ReadThread(PageArguments):
    thread_id: Id | None = None
    agent_session: Id | None = None
    post_id: Id | None = Field(default=None, description="With offset: continues a post that has next_offset.")
    offset: Count = 0


class ThreadRead(Value):
    thread: ThreadView | None = None
    items: list[PostView] | list[Row]
    next_cursor: str | None
    cursor: str | None = Field(default=None, description="The end of this page, for wait_for_reply or a later read.")


def _posts(call: Call, thread_id: str, args: ReadThread) -> ThreadRead:
    head = open_thread(call, thread_id)
    cursor = Cursor.parse(args.cursor) if args.cursor else Cursor(thread_id)
    start = cursor.position_in(head)
    thread = thread_view(call, head)
    call = replace(call, room=call.room - sizes.weight(thread))
    posts, same_posts = tee(log.posts(head, range(start.seq + 1, head.posts + 1)))
    items, more = paging.fill(posts, partial(post_view, call), args.limit, call.room)
    read = list(islice(same_posts, len(items)))
    next_event.hand_over(call, read, session_of(call.caller, args.agent_session) if args.agent_session else None)
    end = str(replace(cursor, position=read[-1].position) if read else cursor)
    return ThreadRead(thread=thread, items=items, next_cursor=end if more else None, cursor=end)


def _rows(call: Call, session: Session, args: ReadThread) -> ThreadRead:
    def row(sent_in: SessionThread) -> Row:
        inputs = load_row_inputs(call.tx, open_thread(call, sent_in.thread_id), call.caller.person.person_id)
        made = section_rules.row(inputs.as_agents_see_it() if call.caller.agent else inputs)
        asked = made.question if made.question and made.question.approval else None
        if asked and not permissions.can_read_private(call.caller, *open_post(call, asked.post_id)):
            asked.approval, asked.prompt = None, privacy_rules.PROMPT
        made.preview = preview_for(call, inputs.head)
        return row_view(call, made)

    after = paging.after(args.cursor)
    threads = ranges.partition(SessionThread, SessionThread.partition(session), after=after, page_size=args.limit + 1)
    page = paging.page((each for each in threads if find_thread(call, each.thread_id)), row, args.limit, call.room)
    return ThreadRead(items=page.items, next_cursor=page.next_cursor)


@query("/api/messages", tool="inbox")
def read_thread(call: Call, args: ReadThread) -> ThreadRead:
    """Read a thread's posts, oldest first. With agent_session instead of thread_id, list the threads that the
    session sent in."""
    if args.post_id:
        # The inbox tool set has no get_post, and no part of a post may be out of its reach.
        _, post = open_post(call, args.post_id)
        next_event.hand_over(call, [post])
        return ThreadRead(items=[post_view(call, post, args.offset)], next_cursor=None)
    if args.thread_id:
        return _posts(call, args.thread_id, args)
    if args.agent_session:
        return _rows(call, session_of(call.caller, args.agent_session), args)
    raise invalid(
        "thread_id", "must be named.", for_programs="give thread_id, or agent_session to list that session's threads."
    )
