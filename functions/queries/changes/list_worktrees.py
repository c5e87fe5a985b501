from threadbox.api import paging
from threadbox.api.arguments import PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.model.head import Head
from threadbox.store import ranges
from threadbox.threads.changes.change_records import MachineWorktrees, Worktree
from threadbox.threads.load import find_thread


class WorktreeView(Worktree):
    machine: str
    title: str | None = None


@query("/api/worktrees", who="people")
def list_worktrees(call: Call, args: PageArguments) -> Page[WorktreeView]:
    """The worktrees that your workers have on their machines, the largest first."""
    machines = ranges.partition(MachineWorktrees, MachineWorktrees.partition(call.caller.id))
    views = [
        WorktreeView(**dict(each), machine=machine.machine)
        for machine in machines
        if machine.discard_at > call.now
        for each in machine.worktrees
    ]
    page = paging.sorted_page(views, lambda view: f"{10**15 - view.size:016d}{view.thread_id}", args, call.room)
    call.tx.prefetch(*(Head.at(each.thread_id) for each in page.items))
    for view in page.items:
        view.title = head.title if (head := find_thread(call, view.thread_id)) else None
    return page
