from threadbox.api import paging
from threadbox.api.arguments import Limit, PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.common import limits
from threadbox.inbox.counts import tally_rules
from threadbox.inbox.counts.read_counts import by_project, read_counts
from threadbox.inbox.row_records import inbox_of
from threadbox.model.head import Project
from threadbox.threads import project_rules


class ListProjects(PageArguments):
    limit: Limit = limits.PAGE


class ProjectCounts(Project):
    threads: int
    unread: int


@query("/api/inbox/projects", tool="full")
def list_projects(call: Call, args: ListProjects) -> Page[ProjectCounts]:
    """The projects that have threads in the inbox, by name, each with how many and how many of them are unread."""
    caller, counted = call.caller, []
    for project, counts in by_project(caller, read_counts(caller, inbox_of(caller.person.person_id))):
        threads, unread = tally_rules.threads_and_unread(counts, for_agent=caller.agent is not None)
        if threads:
            counted.append(ProjectCounts(**dict(project), threads=threads, unread=unread))
    return paging.sorted_page(counted, project_rules.order, args, call.room)
