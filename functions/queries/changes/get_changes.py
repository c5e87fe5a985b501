from pydantic import Field

from threadbox.api.arguments import Arguments, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.common import ids
from threadbox.model.record import Value
from threadbox.threads.changes import errands
from threadbox.threads.changes.change_records import Errand, Reported, ThreadChanges
from threadbox.threads.changes.change_views import ErrandView, errand_view
from threadbox.threads.load import open_thread
from threadbox.threads.work.workers import online, workers_of


class GetChanges(Arguments):
    thread_id: Id


class ChangesView(Reported):
    post_id: str = Field(description="For comments on the diff.")
    is_yours: bool = Field(description="The files are on your machine, so you can ask for errands.")
    worker_online: bool
    pending: list[ErrandView] = Field(description="The errands that have not ended.")
    last_errand: ErrandView | None = Field(description="Other than fetching a file.")


class OneThreadsChanges(Value):
    changes: ChangesView | None


@query("/api/threads/{thread_id}/changes", who="people")
def get_changes(call: Call, args: GetChanges) -> OneThreadsChanges:
    """All that a thread has changed against its base, as of the end of its last round or errand."""
    head = open_thread(call, args.thread_id)
    changes = call.tx.get(ThreadChanges.at(head.thread_id)) if head.changes else None
    if changes is None or changes.reported is None:
        return OneThreadsChanges(changes=None)
    pending = errands.pending(call.tx, changes)
    last = call.tx.expect(Errand.at(head.thread_id, changes.last_errand)) if changes.last_errand else None
    view = ChangesView(
        **dict(changes.reported),
        post_id=ids.post_id(head.thread_id, changes.post_seq),
        is_yours=changes.person_id == call.caller.id,
        worker_online=any(
            each.agent_id == changes.agent_id for each in online(workers_of(changes.person_id), call.now)
        ),
        pending=[errand_view(each, call.now) for each in pending],
        last_errand=errand_view(last, call.now) if last else None,
    )
    return OneThreadsChanges(changes=view)
