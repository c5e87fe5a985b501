from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import ONE_OR_LIST, CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import limits
from threadbox.common.errors import invalid, not_found
from threadbox.inbox.looks import look
from threadbox.model.activity import Position
from threadbox.model.seen import Mark
from threadbox.threads import log
from threadbox.threads.load import open_thread
from threadbox.threads.read_state import activity_ids
from threadbox.threads.read_state.seen_sets import SeenSet

MOST_CHUNKS = 90


class MarkSeen(CommandArguments):
    thread_id: Id
    activity_ids: Annotated[list[Id], Field(max_length=limits.ACTIVITIES), ONE_OR_LIST]


@command("/api/threads/{thread_id}/seen", tool="full")
def mark_seen(call: Call, args: MarkSeen) -> Result:
    """Mark what you have read, by activity_id, which clears its mentions. A post's id covers that post up to that
    revision. A thread's id covers all of its activity so far, but not its subthreads."""
    head = open_thread(call, args.thread_id)
    seen, marks = SeenSet(call.tx, head.thread_id, call.caller.id), []
    for index, activity_id in enumerate(args.activity_ids):
        match activity_ids.parse(head, activity_id):
            case Mark() as mark:
                marks.append(mark)
            case Position() as so_far if log.has_position(call.tx, head, so_far):
                seen.add_through(so_far)
                look(call.tx, seen.reader, so_far.seq)
            case _:
                raise not_found("activity in this thread", f"activity_ids.{index}")
    if len({mark.chunk for mark in marks}) > MOST_CHUNKS:
        raise invalid(
            "activity_ids",
            "these posts are too far apart to mark at once.",
            advice=f"Send at most {MOST_CHUNKS} of them.",
        )
    seen.add(marks)
    seen.raise_watermark(head)
    return Result()


handler = http_handler(mark_seen)
