"""A page of threads, each with whether the caller has seen all of it."""

from collections.abc import Iterable
from itertools import islice

from pydantic import Field

from threadbox.api import paging
from threadbox.api.call import Call
from threadbox.api.paging import After, Page
from threadbox.model.head import Head
from threadbox.model.seen import Mark
from threadbox.threads.read_state.seen_sets import SeenSet
from threadbox.threads.thread_views import ThreadView, preview_for, thread_view


class ListedThread(ThreadView):
    preview: str = Field(description="Of its latest post.")
    unseen: bool | None = Field(default=None, description="It has activity that you have not marked seen.")


def threads_page(call: Call, placed: Iterable[tuple[str, Head]], limit: int) -> Page[ListedThread]:
    """`placed` gives each head with its place in the list."""
    heads = list(islice(placed, limit + 1))
    seen = {head.thread_id: SeenSet(call.tx, head.thread_id, call.caller.id) for _, head in heads}
    call.tx.prefetch(*(key for _, head in heads for key in seen[head.thread_id].keys([Mark(head.posts, 0)])))

    def view(pair: tuple[str, Head]) -> ListedThread:
        unseen = None if call.inspecting else seen[pair[1].thread_id].has_unseen(pair[1])
        return ListedThread(
            **dict(thread_view(call, pair[1])),
            unseen=unseen,
            preview=preview_for(call, pair[1]),
        )

    items, last = paging.fill(heads, view, limit, call.room)
    return Page(items=items, next_cursor=str(After(after=last[0])) if last else None)
