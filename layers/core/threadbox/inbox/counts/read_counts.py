"""Reading counts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from threadbox.access import permissions
from threadbox.inbox.counts.count_records import Counts
from threadbox.model.accounts import Caller
from threadbox.model.head import Project
from threadbox.store import ranges
from threadbox.threads import project_rules


def read_counts(caller: Caller, of: str) -> list[Counts]:
    stored = ranges.partition(Counts, Counts.partition(of))
    return [counts for counts in stored if permissions.can_read(caller, counts.scope_id)]


def by_project(caller: Caller, counts: Iterable[Counts]) -> Iterator[tuple[Project, list[Counts]]]:
    """Equal names are one project across scopes."""
    grouped: dict[str, list[Counts]] = defaultdict(list)
    for each in counts:
        grouped[each.project.id].append(each)
    return ((project_rules.as_called_by(caller, group[0].project), group) for group in grouped.values())
