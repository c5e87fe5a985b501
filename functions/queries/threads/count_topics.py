from collections.abc import Iterable, Iterator

from pydantic import Field

from threadbox.access import permissions
from threadbox.api import paging
from threadbox.api.arguments import Limit
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.catalog import read_catalog
from threadbox.catalog.catalog_arguments import CatalogArguments
from threadbox.catalog.catalog_rules import Filter
from threadbox.common import limits
from threadbox.inbox.counts import tally_rules
from threadbox.inbox.counts.count_records import catalog_of
from threadbox.inbox.counts.read_counts import by_project, read_counts
from threadbox.model.head import Project
from threadbox.threads import project_rules


class CountTopics(CatalogArguments):
    limit: Limit = limits.PAGE


class ProjectTopics(Project):
    threads: int = Field(description="Root threads.")
    orphans: int = Field(description="Children that are listed by themselves, since you cannot read their parents.")


def _from_tallies(call: Call, scope_ids: list[str], wanted: Filter) -> Iterator[ProjectTopics]:
    counts = [each for scope_id in scope_ids for each in read_counts(call.caller, catalog_of(scope_id))]
    for project, in_scopes in by_project(call.caller, counts):
        threads, orphans = tally_rules.roots_and_orphans(call.caller, in_scopes, wanted.shelves)
        yield ProjectTopics(**dict(project), threads=threads, orphans=orphans)


def _by_reading(call: Call, scope_ids: list[str], wanted: Filter) -> Iterable[ProjectTopics]:
    counted: dict[str, ProjectTopics] = {}
    for head in read_catalog.topics(call, scope_ids, wanted, None, None, None):
        project = project_rules.as_called_by(call.caller, head.project)
        tally = counted.setdefault(project.id, ProjectTopics(**dict(project), threads=0, orphans=0))
        tally.threads += head.parent is None
        tally.orphans += head.parent is not None
    return counted.values()


@query("/api/topic-counts", tool="full")
def count_topics(call: Call, args: CountTopics) -> Page[ProjectTopics]:
    """For each project, how many threads list_topics has with the same filters."""
    count = _from_tallies if args.filter.is_whole_shelves and permissions.may_read_all(call.caller) else _by_reading
    counted = count(call, permissions.scopes_to_read(call.caller, args.group_id), args.filter)
    return paging.sorted_page(
        (each for each in counted if each.threads or each.orphans), project_rules.order, args, call.room
    )
