"""Reading a person's inbox. Only their own projection is read, never a thread."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from threadbox.access import permissions
from threadbox.api.call import Call
from threadbox.inbox import feeds, section_rules
from threadbox.inbox.row_records import InboxEntry, Lane, inbox_of
from threadbox.store import ranges


@dataclass(frozen=True)
class InboxReading:
    call: Call
    project_id: str | None = None
    page_size: int | None = None

    def ranked(self, lanes: Iterable[Lane], after: str | None = None) -> Iterator[InboxEntry]:
        """The lanes of one section, in its order."""
        return heapq.merge(*(self.listed(lane.name, after) for lane in lanes), key=_order)

    def flat(self, lanes: Iterable[Lane], after: str | None, *, oldest_first: bool) -> Iterator[InboxEntry]:
        """By latest post. Lanes that wait on the person have another order; they are short, and sorted here."""

        def by_post(lane: Lane) -> Iterable[InboxEntry]:
            if lane.section not in section_rules.WAITING:
                return self.listed(lane.name, after, reverse=oldest_first)
            later = (each for each in self.listed(lane.name) if _is_beyond(flat_order(each), after, oldest_first))
            return sorted(later, key=flat_order, reverse=oldest_first)

        return heapq.merge(*map(by_post, lanes), key=flat_order, reverse=oldest_first)

    def listed(self, name: str, after: str | None = None, *, reverse: bool = False) -> Iterator[InboxEntry]:
        """Entries that just changed are read from the table, since the index lags."""
        tx, of = self.call.tx, inbox_of(self.call.caller.id)
        name = InboxEntry.list_name(of, name)
        changed = {change.thread_id: InboxEntry.at(of, change) for change in feeds.just_changed(tx, of)}
        tx.prefetch(*changed.values())
        fresh = [
            entry
            for entry in map(tx.get, changed.values())
            if entry and entry.listing and entry.listing.name == name
            if _is_beyond(entry.order, after, reverse) and self.project_id in (None, entry.project.id)
        ]
        indexed = ranges.listed(
            InboxEntry, name, project_id=self.project_id, after=after, reverse=reverse, page_size=self.page_size
        )
        merged = heapq.merge(
            sorted(fresh, key=_order, reverse=reverse),
            (entry for entry in indexed if entry.thread_id not in changed),
            key=_order,
            reverse=reverse,
        )
        return (entry for entry in merged if permissions.can_read(self.call.caller, entry.scope_id))


def flat_order(entry: InboxEntry) -> str:
    assert entry.row
    return entry.row.by_latest_post


def _order(entry: InboxEntry) -> str:
    return entry.order


def _is_beyond(order: str, after: str | None, reverse: bool) -> bool:
    return after is None or (order < after if reverse else order > after)
