from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from pydantic import Field

from threadbox.api import paging
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page, PageCursor, SortKey
from threadbox.common.errors import bad_cursor
from threadbox.inbox import section_rules
from threadbox.inbox.counts import tally_rules
from threadbox.inbox.counts.read_counts import inbox_counts
from threadbox.inbox.read_rows import InboxReading, flat_order
from threadbox.inbox.row_arguments import RowArguments
from threadbox.inbox.row_records import InboxEntry, Lane, Row, Section
from threadbox.inbox.row_views import row_view
from threadbox.model.head import CHAT
from threadbox.model.messages import Source
from threadbox.model.record import Value
from threadbox.threads import project_rules

Order = Literal["sections", "newest", "oldest"]

RUNNING = Source(key="running", name="Being answered", symbol="⏳")


class ListInbox(RowArguments):
    order: Order = "sections"
    section: Section | None = Field(default=None, description="Fill only this section. All six still have counts.")


class InboxCursor(PageCursor):
    order: Order = "sections"
    section: Section | None = None
    after: SortKey


class InboxSection(Page[Row]):
    key: Section
    title: str
    count: int


class Inbox(Value):
    sections: list[InboxSection] = Field(default=[], description="Empty in a flat order.")
    items: list[Row] = Field(default=[], description="Only in a flat order, like count and next_cursor.")
    count: int | None = None
    next_cursor: str | None = None
    sources: list[Source] = Field(description="The switches to offer. running stands for the argument of that name.")


@dataclass(frozen=True)
class _Listing:
    call: Call
    args: ListInbox
    reading: InboxReading
    lanes: dict[Lane, int]
    cursor: InboxCursor | None

    def section(self, key: Section) -> InboxSection:
        lanes = [lane for lane in self.lanes if lane.section == key]
        wanted = (self.cursor.section if self.cursor else self.args.section) in (None, key)
        rows, last, count = self._page(lanes, partial(self.reading.ranked, lanes), wanted=wanted)
        next_cursor = str(InboxCursor(section=key, after=last.order)) if last else None
        return InboxSection(key=key, title=section_rules.TITLES[key], count=count, items=rows, next_cursor=next_cursor)

    def flat(self, sources: list[Source]) -> Inbox:
        lanes = [
            lane
            for lane in self.lanes
            if not section_rules.is_history(lane) and self.args.section in (None, lane.section)
        ]
        rows, last, count = self._page(
            lanes, partial(self.reading.flat, lanes, oldest_first=self.args.order == "oldest")
        )
        next_cursor = str(InboxCursor(order=self.args.order, after=flat_order(last))) if last else None
        return Inbox(items=rows, count=count, next_cursor=next_cursor, sources=sources)

    def _page(
        self, lanes: list[Lane], entries_after: Callable[[str | None], Iterator[InboxEntry]], *, wanted: bool = True
    ) -> tuple[list[Row], InboxEntry | None, int]:
        entries = filter(self._matches, entries_after(self.cursor.after if self.cursor else None) if wanted else ())
        rows, last = paging.fill(entries, lambda entry: row_view(self.call, entry.row), self.args.limit, self.call.room)
        # A whole list counts itself: the projector may have moved a row since the tallies were read.
        if wanted and not (self.cursor or last):
            return rows, last, len(rows)
        if self.args.query:
            return rows, last, sum(map(self._matches, entries_after(None)))
        return rows, last, sum(self.lanes[lane] for lane in lanes)

    def _matches(self, entry: InboxEntry) -> bool:
        return self.args.finds(self.call, entry)


@query("/api/inbox/threads", who="people")
def list_inbox(call: Call, args: ListInbox) -> Inbox:
    """Your inbox in six sections, ranked by who is blocked. limit applies to each, and each has its own cursor.

    The orders newest and oldest give one flat list instead, without the chats that you have read.
    """
    cursor = InboxCursor.parse(args.cursor) if args.cursor else None
    if cursor and cursor.order != args.order:
        raise bad_cursor(f"it belongs to order={cursor.order}. Pass that order, or start again without it.")
    if cursor and cursor.section and args.section not in (None, cursor.section):
        raise bad_cursor(f"it belongs to the section {cursor.section}. Pass that section, or none.")
    project_id = project_rules.id_of(call.caller, args.project)
    counts, arrived = inbox_counts(call, project_id)
    sources = [CHAT, *(arrived[key] for key in sorted(arrived)), RUNNING]

    lanes = tally_rules.by_lane(counts)
    reading = InboxReading(call, project_id, page_size=None if args.query else args.limit + 1)
    listing = _Listing(call, args, reading, {lane: count for lane, count in lanes.items() if args.takes(lane)}, cursor)
    if args.order == "sections":
        return Inbox(sections=[listing.section(key) for key in section_rules.TITLES], sources=sources)
    return listing.flat(sources)
