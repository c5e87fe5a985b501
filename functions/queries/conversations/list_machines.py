from pydantic import Field

from threadbox.api import paging
from threadbox.api.arguments import PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.common import ids, names
from threadbox.model.accounts import Agent, Participant
from threadbox.model.head import Project
from threadbox.model.record import Value
from threadbox.store import ranges
from threadbox.threads import project_rules
from threadbox.threads.conversations.conversation_records import Reporter
from threadbox.threads.work.worker_records import UsageLimit, Worker
from threadbox.threads.work.workers import workers_of


class MachinesWorker(Value):
    agent: Participant
    online: bool
    projects: list[Project]
    usage_limits: list[UsageLimit] = Field(description="As its client last reported them, if they have not reset.")


class MachineState(Value):
    name: str
    online: bool = Field(description="A worker runs there, or its terminals are being reported.")
    workers: list[MachinesWorker]


@query("/api/machine-states", who="people")
def list_machines(call: Call, args: PageArguments) -> Page[MachineState]:
    """The machines that have lately run your workers or your agents' terminals."""
    reporters = [*ranges.partition(Reporter, Reporter.partition(call.caller.id))]
    workers = sorted(workers_of(call.caller.id), key=lambda each: each.online_until, reverse=True)
    call.tx.prefetch(*(Agent.at(call.caller.id, each.agent_id) for each in workers))
    workers = [each for each in workers if not _agent_of(call, each).revoked]
    heard_of: list[Worker | Reporter] = [*workers, *reporters]
    until = dict(sorted((each.machine, each.online_until) for each in heard_of))
    views = [
        MachineState(name=name, online=moment > call.now, workers=_workers_on(call, name, workers))
        for name, moment in until.items()
    ]
    return paging.sorted_page(views, lambda view: names.order(view.name, ids.digest(view.name)), args, call.room)


def _agent_of(call: Call, worker: Worker) -> Agent:
    return call.tx.expect(Agent.at(worker.person_id, worker.agent_id))


def _workers_on(call: Call, machine: str, latest_first: list[Worker]) -> list[MachinesWorker]:
    """Of an agent's workers that have stopped, only the last says anything of use."""
    views: list[MachinesWorker] = []
    for each in (each for each in latest_first if each.machine == machine):
        if (is_online := each.online_until > call.now) or each.agent_id not in [view.agent.id for view in views]:
            view = MachinesWorker(
                agent=_agent_of(call, each).participant,
                online=is_online,
                projects=[project_rules.as_called_by(call.caller, project) for project in each.projects],
                usage_limits=[limit for limit in each.limits if not limit.resets_at or limit.resets_at > call.now],
            )
            views.append(view)
    return sorted(views, key=lambda view: (view.agent.name, [project.name for project in view.projects]))
