from collections.abc import Iterable, Iterator

from threadbox.access import permissions
from threadbox.api import paging
from threadbox.api.arguments import Limit, PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.catalog import read_catalog
from threadbox.catalog.catalog_rules import Filter
from threadbox.common import limits
from threadbox.inbox.counts import tally_rules
from threadbox.inbox.counts.read_counts import by_project, read_counts
from threadbox.inbox.row_records import inbox_of
from threadbox.model.head import MEMORY, Project
from threadbox.threads import project_rules
from threadbox.threads.questions.requests import waiting_for


class ListProjects(PageArguments):
    limit: Limit = limits.PAGE


class ProjectCounts(Project):
    threads: int
    unread: int


def _from_tallies(call: Call) -> Iterator[ProjectCounts]:
    caller = call.caller
    for project, counts in by_project(caller, read_counts(caller, inbox_of(caller.person.person_id))):
        threads, unread = tally_rules.threads_and_unread(counts, for_agent=caller.agent is not None)
        if threads:
            yield ProjectCounts(**dict(project), threads=threads, unread=unread)


def _of_own_threads(call: Call) -> Iterable[ProjectCounts]:
    """The tallies count threads that this caller must not know of."""
    counted: dict[str, ProjectCounts] = {}
    wanted = Filter(view="open", exclude_tag=MEMORY)
    for head in read_catalog.topics(call, permissions.scopes(call.caller), wanted, None, None, None):
        project = project_rules.as_called_by(call.caller, head.project)
        tally = counted.setdefault(project.id, ProjectCounts(**dict(project), threads=0, unread=0))
        tally.threads += 1
        tally.unread += bool(waiting_for(head, call.caller.person.person_id))
    return counted.values()


@query("/api/inbox/projects", tool="full")
def list_projects(call: Call, args: ListProjects) -> Page[ProjectCounts]:
    """The projects that have threads in the inbox, by name, each with how many and how many of them are unread."""
    counted = _from_tallies(call) if permissions.may_read_all(call.caller) else _of_own_threads(call)
    return paging.sorted_page(counted, project_rules.order, args, call.room)
