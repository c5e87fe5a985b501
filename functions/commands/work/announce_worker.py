from datetime import timedelta
from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import ONE_OR_LIST, CommandArguments, Name
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import ids, limits
from threadbox.threads import project_rules
from threadbox.threads.work.worker_records import Worker


class AnnounceWorker(CommandArguments):
    worker: Name = Field(description="Tells it from your other workers. Keep it the same across restarts.")
    machine: Name | None = None
    projects: Annotated[list[Name], Field(max_length=limits.WORKER_FOLDERS), ONE_OR_LIST] = []
    online_seconds: Annotated[int, Field(ge=0, le=limits.LEASE_SECONDS)] = Field(
        default=75, description="From now. 0 says that it is stopping."
    )


class WorkerAnnounced(Result):
    project_ids: list[str] = Field(description="Of those projects, in their order.")


@command("/api/workers", who="agents", keeps_receipt=False, during_moves=True)
def announce_worker(call: Call, args: AnnounceWorker) -> WorkerAnnounced:
    """Say that a worker of yours is online, and in which projects it works. Call it again before that runs out."""
    worker = Worker(
        person_id=call.caller.person.person_id,
        agent_id=call.caller.id,
        worker_id=ids.worker_id(args.worker),
        machine=args.machine or "",
        projects=[project_rules.named(call.caller, name) for name in args.projects],
        online_until=call.now + timedelta(seconds=args.online_seconds),
    )
    call.tx.overwrite(worker)
    return WorkerAnnounced(project_ids=[project.id for project in worker.projects])


handler = http_handler(announce_worker)
