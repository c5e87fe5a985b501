from typing import Literal

from pydantic import Field

from threadbox.access import permissions
from threadbox.api.arguments import Count, Limit, PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import PageCursor
from threadbox.common import ids, limits
from threadbox.inbox import feeds
from threadbox.inbox.counts.count_records import catalog_of
from threadbox.inbox.feed_records import Feed
from threadbox.inbox.row_records import inbox_of
from threadbox.model.record import Value
from threadbox.threads.load import reaches


class ListChanges(PageArguments):
    limit: Limit = limits.PAGE


class ChangesCursor(PageCursor):
    epoch: str
    positions: list[Count]


class Changed(Value):
    kind: Literal["row", "thread"] = Field(description="What changed: your inbox row for the thread, or the thread.")
    thread_id: str


class Changes(Value):
    items: list[Changed]
    reset: bool = Field(description="The cursor is too old or your access has changed: load everything again.")
    cursor: str
    next_cursor: str | None = Field(description="The same as cursor, if more changes are ready now.")


@query("/api/changes")
def list_changes(call: Call, args: ListChanges) -> Changes:
    """Which threads changed after the cursor. Without one, it returns a cursor for now: get it before you load."""
    caller = call.caller
    watched = [*([] if caller.agent else [inbox_of(caller.id)]), *map(catalog_of, sorted(permissions.scopes(caller)))]
    epoch = ids.digest(caller.id, watched)[:8]
    call.tx.prefetch(*map(Feed.at, watched))
    current = [call.tx.get_or(Feed(of=of, changed_at=call.now)) for of in watched]
    now = ChangesCursor(epoch=epoch, positions=[feed.count for feed in current])
    start_again = Changes(items=[], reset=args.cursor is not None, cursor=str(now), next_cursor=None)

    cursor = ChangesCursor.parse(args.cursor) if args.cursor else None
    if cursor is None or cursor.epoch != epoch or len(cursor.positions) != len(current):
        return start_again
    changed: dict[tuple[str, str], Changed] = {}
    left = args.limit
    for index, feed in enumerate(current):
        changes = feeds.changes_after(call.tx, feed, cursor.positions[index], left)
        if changes is None:
            return start_again
        left -= len(changes)
        cursor.positions[index] += len(changes)
        kind: Literal["row", "thread"] = "row" if feed.of == inbox_of(caller.id) else "thread"
        for change in changes:
            if reaches(call, change.thread_id, change.scope_id):
                changed[feed.of, change.thread_id] = Changed(kind=kind, thread_id=change.thread_id)
    more = cursor != now
    return Changes(
        items=list(changed.values()), reset=False, cursor=str(cursor), next_cursor=str(cursor) if more else None
    )
