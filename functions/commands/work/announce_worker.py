from datetime import timedelta
from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import LIST, ONE_OR_LIST, CommandArguments, Id, Name
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import ids, limits, sizes
from threadbox.sockets import nudges
from threadbox.threads import project_rules
from threadbox.threads.load import find_thread
from threadbox.threads.options.option_records import Menu, ProjectMenu
from threadbox.threads.work.worker_records import UsageLimit, Worker


class AnnounceWorker(CommandArguments):
    worker: Name = Field(description="Tells it from your other workers. Keep it the same across restarts.")
    machine: Name | None = None
    projects: Annotated[list[Name], Field(max_length=limits.WORKER_FOLDERS), ONE_OR_LIST] = []
    online_seconds: Annotated[int, Field(ge=0, le=limits.LEASE_SECONDS)] = Field(
        default=75, description="From now. 0 says that it is stopping."
    )
    held_up: Annotated[dict[Id, Id], Field(max_length=limits.WATCHED)] = Field(
        default={}, description="By the id of each thread that waits for its folder, the one that is at work there."
    )
    branches: Annotated[
        dict[Name, Annotated[list[Name], Field(max_length=limits.BRANCHES)]], Field(max_length=limits.WORKER_FOLDERS)
    ] = Field(default={}, description="By project: those that a worktree can start from, the usual one first.")
    client: Id | None = Field(default=None, description="As in report_conversations, if it can go on with those.")
    usage_limits: Annotated[list[UsageLimit], Field(max_length=limits.QUESTIONS), LIST] = []
    menus: Annotated[dict[Name, Menu], Field(max_length=1)] = Field(
        default={}, description="What its client offers in one project. It is kept, so send it only when it changes."
    )


class WorkerAnnounced(Result):
    project_ids: list[str] = Field(description="Of those projects, in their order.")


def _tell_tabs(call: Call, args: AnnounceWorker, result: WorkerAnnounced) -> None:
    for head in filter(None, (find_thread(call, thread_id) for thread_id in args.held_up)):
        nudges.nudge_people(head)
    if args.menus or not args.online_seconds:
        nudges.nudge_own(call.caller.person.person_id)


@command("/api/workers", who="agents", keeps_receipt=False, during_moves=True, afterwards=_tell_tabs)
def announce_worker(call: Call, args: AnnounceWorker) -> WorkerAnnounced:
    """Say that a worker of yours is online, and in which projects it works. Call it again before that runs out."""
    worker = Worker(
        person_id=call.caller.person.person_id,
        agent_id=call.caller.id,
        worker_id=ids.worker_id(args.worker),
        machine=args.machine or "",
        projects=[project_rules.named(call.caller, name) for name in args.projects],
        online_until=call.now + timedelta(seconds=args.online_seconds),
        held_up=args.held_up,
        branches={project_rules.named(call.caller, name).id: each for name, each in args.branches.items()},
        client=args.client or "",
        limits=args.usage_limits,
    )
    call.tx.overwrite(worker)
    for name, menu in args.menus.items():
        sizes.require_fits([menu], limits.MENU_BYTES, "menus", "List fewer commands.")
        project_id = project_rules.named(call.caller, name).id
        call.tx.overwrite(ProjectMenu(agent_id=call.caller.id, project_id=project_id, menu=menu))
    return WorkerAnnounced(project_ids=[project.id for project in worker.projects])


handler = http_handler(announce_worker)
