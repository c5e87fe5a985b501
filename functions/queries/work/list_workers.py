from datetime import datetime

from pydantic import Field

from threadbox.api import paging
from threadbox.api.arguments import PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.model.accounts import Agent, Participant
from threadbox.model.head import Project
from threadbox.model.record import Value
from threadbox.threads import project_rules
from threadbox.threads.work.workers import online, workers_of


class WorkerView(Value):
    worker_id: str
    agent: Participant
    machine: str
    projects: list[Project] = Field(description="With none, it takes work in any project.")
    branches: dict[str, list[str]] = Field(default={}, description="By project id: what base_branch can be.")
    online_until: datetime = Field(description="Each of its announcements moves this on.")


@query("/api/workers")
def list_workers(call: Call, args: PageArguments) -> Page[WorkerView]:
    """The workers that are online: a person's of all their agents, an agent's own."""
    caller = call.caller
    known = [each for each in workers_of(caller.person.person_id) if caller.agent is None or each.agent_id == caller.id]
    workers = online(known, call.now)
    call.tx.prefetch(*(Agent.at(each.person_id, each.agent_id) for each in workers))
    views = [
        WorkerView(
            worker_id=each.worker_id,
            agent=agent.participant,
            machine=each.machine,
            projects=[project_rules.as_called_by(caller, project) for project in each.projects],
            branches=each.branches,
            online_until=each.online_until,
        )
        for each in workers
        if not (agent := call.tx.expect(Agent.at(each.person_id, each.agent_id))).revoked
    ]
    return paging.sorted_page(views, lambda view: view.agent.id + view.worker_id, args, call.room)
