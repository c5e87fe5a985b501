from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.threads.load import open_thread, reader_of


class MarkUnread(CommandArguments):
    thread_id: Id


@command("/api/inbox/threads/{thread_id}/unread", who="people")
def mark_unread(call: Call, args: MarkUnread) -> Result:
    """Put a row in New until you next look at the thread."""
    reader = reader_of(call.tx, open_thread(call, args.thread_id).thread_id, call.caller.id)
    if not reader.marked_unread:
        reader.marked_unread = True
        call.tx.put(reader)
    return Result()


handler = http_handler(mark_unread)
