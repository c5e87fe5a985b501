"""The composer for a new thread."""

from typing import Any

from queries.contexts.list_contexts import list_contexts
from queries.groups.list_participants import list_participants
from queries.preparation.get_model import get_model
from queries.threads.count_topics import count_topics
from queries.work.get_agent_options import get_agent_options
from queries.work.list_workers import WorkerView, list_workers
from threadbox.access import permissions
from threadbox.api.http import Response
from threadbox.common import limits, names
from web.pages.visit import Visit


def fragment(visit: Visit) -> Response:
    participants = visit.every(list_participants, group_id=visit.text("scope") or permissions.HOME)
    agents = [each for each in participants if each.assignable]
    workers = [each for each in visit.every(list_workers) if each.agent.id in [agent.id for agent in agents]]
    return visit.render(
        "composer.html",
        memory=visit.text("in") == "memory",
        prepares=visit.ask(get_model).configured,
        agents=agents,
        projects=visit.every(count_topics),
        workers=[_summary(each) for each in workers],
        workers_projects=sorted({project.name for each in workers for project in each.projects}, key=names.fold),
        project_id=visit.project_id,
        contexts=visit.ask(list_contexts, limit=limits.PAGE).items,
    )


def _summary(worker: WorkerView) -> dict[str, Any]:
    branches = {project.name: worker.branches.get(project.id, []) for project in worker.projects}
    return {"agent": worker.agent.id, "machine": worker.machine, "projects": branches}


def options(visit: Visit) -> Response:
    return visit.render("conversation/new_options.html", agent=visit.ask(get_agent_options, "agent_id", "project"))
