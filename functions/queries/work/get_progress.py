from pydantic import Field

from threadbox.api.arguments import Arguments, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.model.record import Value
from threadbox.threads.load import open_thread
from threadbox.threads.work.worker_records import Progress, Step
from threadbox.threads.work.workers import has_no_worker


class GetProgress(Arguments):
    thread_id: Id


class ProgressView(Value):
    doing: str
    checklist: list[Step]
    no_worker: bool = Field(description="Input is queued, and no worker of the assignee is online.")
    input_edited: bool = Field(default=False, description="The running round's input was edited after it was claimed.")
    open_with: str = Field(description="The command that opens your agent's conversation in a terminal.")
    machine: str


@query("/api/threads/{thread_id}/progress")
def get_progress(call: Call, args: GetProgress) -> ProgressView:
    """What a thread's running round is doing now, or that its work has no worker."""
    head, blank = open_thread(call, args.thread_id), Progress(thread_id=args.thread_id)
    stored = call.tx.get_or(blank) if head.work.rounds else blank
    running = stored if head.work.round and stored.round == head.work.rounds else blank
    own = stored if stored.person_id == call.caller.id else blank
    return ProgressView(
        doing=running.doing,
        checklist=running.checklist,
        no_worker=has_no_worker(call.tx, head),
        input_edited=head.work.round is not None and head.work.round.input_edited,
        open_with=own.open_with,
        machine=own.machine,
    )
