from datetime import datetime

from pydantic import Field

from threadbox.api.arguments import CommandArguments, Id, Time
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import times
from threadbox.deliveries import pauses
from threadbox.inbox.snoozes import snooze, undo_snooze, wake
from threadbox.threads.load import open_thread, reader_of
from threadbox.threads.signals import hold_rules


class SnoozeThread(CommandArguments):
    thread_id: Id
    until: Time | None = Field(default=None, description="Leave out to end the snooze.")
    undo: bool = Field(
        default=False,
        description="Take a snooze back: a read row does not become New. Pass its earlier_until as until.",
    )


class Snoozed(Result):
    thread_id: str
    until: datetime | None
    earlier_until: datetime | None = Field(default=None, description="That of the snooze that this replaced or ended.")


@command("/api/inbox/threads/{thread_id}/snooze", who="people")
def snooze_thread(call: Call, args: SnoozeThread) -> Snoozed:
    """Hide a row, and hold its pushes, until a time, or until the thread asks you for something new."""
    head = open_thread(call, args.thread_id)
    if args.until and not args.undo:
        times.require_ahead(args.until, call.now, "until")
    reader = reader_of(call.tx, head.thread_id, call.caller.id)
    earlier_until = hold_rules.snoozed_until(head, reader, call.now)
    if args.undo:
        undo_snooze(call.tx, head, reader, args.until)
    elif args.until:
        snooze(call.tx, head, reader, args.until)
    else:
        wake(call.tx, head, reader)
    pauses.review(call.tx, call.caller.id)
    return Snoozed(thread_id=head.thread_id, until=reader.snoozed_until, earlier_until=earlier_until)


handler = http_handler(snooze_thread)
