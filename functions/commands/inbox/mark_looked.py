from pydantic import Field

from threadbox.api.arguments import CommandArguments, Count, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.inbox.looks import look
from threadbox.model.head import Head
from threadbox.threads.load import open_thread, reader_of
from threadbox.threads.read_state.reader_records import Reader


class MarkLooked(CommandArguments):
    thread_id: Id
    through_seq: Count | None = Field(default=None, description="The last post displayed. Default: the latest.")


class Looked(Result):
    thread_id: str
    through_seq: int


@command("/api/inbox/threads/{thread_id}/seen", who="people")
def mark_looked(call: Call, args: MarkLooked) -> Looked:
    """Record that you opened a thread. Later posts stay unseen, and questions keep waiting."""
    call.tx.prefetch(Head.at(args.thread_id), Reader.at(args.thread_id, call.caller.id))
    head = open_thread(call, args.thread_id)
    reader = reader_of(call.tx, head.thread_id, call.caller.id)
    look(call.tx, reader, head.posts if args.through_seq is None else min(args.through_seq, head.posts))
    return Looked(thread_id=head.thread_id, through_seq=reader.looked_seq)


handler = http_handler(mark_looked)
