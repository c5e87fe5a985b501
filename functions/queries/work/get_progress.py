from datetime import datetime

from pydantic import Field

from threadbox.access import permissions
from threadbox.api.arguments import Arguments, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.model.record import Value
from threadbox.threads.load import find_thread, open_thread
from threadbox.threads.work.worker_records import Progress, Step
from threadbox.threads.work.workers import has_no_worker, of_assignee, online, under_way


class GetProgress(Arguments):
    thread_id: Id


class ProgressView(Value):
    doing: str
    checklist: list[Step]
    no_worker: bool = Field(description="Input is queued, and no worker of the assignee is online.")
    cut_off: bool = Field(default=False, description="Its queued input was in a round whose worker fell silent.")
    behind: int = Field(default=0, description="While it is queued: how many other threads the assignee has under way.")
    behind_waiting: int = Field(default=0, description="How many of those wait for a person.")
    waits_for_folder: bool = Field(default=False, description="Another thread's round is at work in its folder.")
    folder_held_by: str | None = Field(default=None, description="That thread's title, if you can read it.")
    input_edited: bool = Field(default=False, description="The running round's input was edited after it was claimed.")
    open_with: str = Field(description="The command that opens your agent's conversation in a terminal.")
    machine: str
    resets_at: datetime | None = Field(default=None, description="The end of the usage limit that stopped its round.")
    continues: bool = Field(default=False, description="That round is tried again at resets_at.")


@query("/api/threads/{thread_id}/progress")
def get_progress(call: Call, args: GetProgress) -> ProgressView:
    """What a thread's running round is doing now, or why its work is queued."""
    head, blank = open_thread(call, args.thread_id), Progress(thread_id=args.thread_id)
    stored = call.tx.get_or(blank) if head.work.rounds else blank
    is_running = head.work.round is not None and stored.round == head.work.rounds
    running = stored if is_running and permissions.can_read_private(call.caller, head) else blank
    own = stored if stored.person_id == call.caller.id else blank
    is_queued = head.work.queued is not None and head.work.round is None
    others = under_way(call.tx, head.work.assignee.id) if is_queued and head.work.assignee else []
    others = [each for each in others if permissions.can_read_thread(call.caller, each)]
    workers = online(of_assignee(head), call.now) if is_queued else []
    holder_id = next(filter(None, (each.held_up.get(head.thread_id) for each in workers)), None)
    holder = find_thread(call, holder_id) if holder_id else None
    return ProgressView(
        waits_for_folder=holder_id is not None,
        folder_held_by=holder.title if holder else None,
        doing=running.doing,
        checklist=running.checklist,
        no_worker=has_no_worker(call.tx, head),
        cut_off=head.work.cut_off_at is not None,
        behind=len(others),
        behind_waiting=sum(each.is_asking for each in others),
        input_edited=head.work.round is not None and head.work.round.input_edited,
        open_with=own.open_with,
        machine=own.machine,
        resets_at=head.work.resets_at,
        continues=head.work.continues,
    )
