from pydantic import Field

from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common.errors import not_found
from threadbox.model.activity import LifecycleChange
from threadbox.model.head import Head
from threadbox.threads import log
from threadbox.threads.load import find_thread
from threadbox.threads.thread_views import ThreadView, thread_view
from threadbox.threads.work import rounds


class SetArchived(CommandArguments):
    thread_id: Id
    archived: bool = True


class ArchivedSet(Result):
    thread_id: str
    archived: bool
    thread: ThreadView | None = Field(description="Null unless you can read it.")


@command("/api/threads/{thread_id}/archive", who="admins")
def set_archived(call: Call, args: SetArchived) -> ArchivedSet:
    """Archive anybody's thread, or restore it. Its work is cancelled, it leaves lists and refuses posts, and its
    links keep working."""
    if (head := call.tx.get(Head.at(args.thread_id))) is None:
        raise not_found("thread", "thread_id")
    if head.archived != args.archived:
        head.archived = args.archived
        head.version += 1
        rounds.cancel(call.tx, head, call.caller.participant)
        log.append(
            call.tx,
            head,
            LifecycleChange,
            call.caller.participant,
            change="archived" if args.archived else "unarchived",
        )
    thread = thread_view(call, head) if find_thread(call, head.thread_id) else None
    return ArchivedSet(thread_id=head.thread_id, archived=head.archived, thread=thread)


handler = http_handler(set_archived)
