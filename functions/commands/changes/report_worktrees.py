from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import LIST, Arguments, CommandArguments, FilePath, Id, Name
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import limits, sizes
from threadbox.threads.changes.change_records import MachineWorktrees, Worktree


class WorktreeArguments(Arguments):
    thread_id: Id
    path: FilePath
    size: Annotated[int, Field(ge=0, le=10**15)]
    holds: Annotated[list[FilePath], Field(max_length=limits.FILES), LIST] = []


class ReportWorktrees(CommandArguments):
    machine: Name
    worktrees: Annotated[list[WorktreeArguments], Field(max_length=limits.WORKTREES), LIST] = []


@command("/api/worktrees", who="agents", keeps_receipt=False, during_moves=True)
def report_worktrees(call: Call, args: ReportWorktrees) -> Result:
    """Replace the list of the worktrees that you have on a machine."""
    record = MachineWorktrees(
        person_id=call.caller.person.person_id,
        agent_id=call.caller.id,
        machine=args.machine,
        worktrees=[Worktree(**each.model_dump()) for each in args.worktrees],
        reported_at=call.now,
    )
    sizes.require_fits([record], limits.CHANGES_BYTES, "worktrees", "List fewer.")
    call.tx.overwrite(record)
    return Result()


handler = http_handler(report_worktrees)
