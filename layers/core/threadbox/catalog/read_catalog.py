"""Reading the catalog, which is an index of the heads themselves."""

import heapq
import itertools
from collections.abc import Iterable, Iterator
from itertools import islice

from threadbox.access import permissions
from threadbox.api.call import Call
from threadbox.catalog import catalog_rules
from threadbox.catalog.catalog_rules import Filter
from threadbox.model.head import Head
from threadbox.model.work import Child
from threadbox.store import ranges
from threadbox.threads.load import reaches


def topics(
    call: Call,
    scope_ids: Iterable[str],
    wanted: Filter,
    project_id: str | None,
    after: str | None,
    page_size: int | None,
) -> Iterator[Head]:
    """Roots and orphans, the latest post first."""
    lists = (
        ranges.listed(Head, shelf.list_name(scope_id), project_id=project_id, after=after, page_size=page_size)
        for scope_id in scope_ids
        for shelf in wanted.shelves
    )
    # While the index catches up, a head that changed shelves can be on both.
    distinct = (next(same) for _, same in itertools.groupby(heapq.merge(*lists, key=_place), key=_place))
    readable = (head for head in distinct if permissions.can_read_thread(call.caller, head))
    return (head for head in readable if wanted.takes(head) and catalog_rules.stands_alone(call.caller, head))


def children(call: Call, partition: str, after: str | None, page_size: int) -> Iterator[tuple[Child, Head]]:
    """Those that the caller can read, the oldest first."""
    links = ranges.partition(Child, partition, after=after, page_size=page_size)
    readable = (link for link in links if reaches(call, link.thread_id, link.scope_id))
    while batch := list(islice(readable, page_size)):
        call.tx.prefetch(*(Head.at(link.thread_id) for link in batch))
        yield from ((link, call.tx.expect(Head.at(link.thread_id))) for link in batch)


def _place(head: Head) -> str:
    return head.place
