from datetime import datetime

from pydantic import Field

from threadbox.api.arguments import CommandArguments, Id, Time
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import times
from threadbox.deliveries import pauses
from threadbox.inbox.snoozes import snooze, wake
from threadbox.threads.load import open_thread, reader_of


class SnoozeThread(CommandArguments):
    thread_id: Id
    until: Time | None = Field(default=None, description="Leave out to end the snooze.")
    undo: bool = Field(default=False, description="End it as if it had never been: a read row does not become New.")


class Snoozed(Result):
    thread_id: str
    until: datetime | None


@command("/api/inbox/threads/{thread_id}/snooze", who="people")
def snooze_thread(call: Call, args: SnoozeThread) -> Snoozed:
    """Hide a row, and hold its pushes, until a time, or until the thread asks you for something new."""
    head = open_thread(call, args.thread_id)
    if args.until:
        times.require_ahead(args.until, call.now, "until")
    reader = reader_of(call.tx, head.thread_id, call.caller.id)
    if args.until or args.undo:
        snooze(call.tx, head, reader, args.until)
    else:
        wake(call.tx, head, reader)
    pauses.review(call.tx, call.caller.id)
    return Snoozed(thread_id=head.thread_id, until=args.until)


handler = http_handler(snooze_thread)
