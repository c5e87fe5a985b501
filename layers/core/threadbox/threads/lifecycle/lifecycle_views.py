"""Changes to a thread's lifecycle and tags, as callers see them."""

from datetime import datetime
from typing import Literal

from threadbox.api.call import Call
from threadbox.common import ids
from threadbox.model.accounts import Participant
from threadbox.model.activity import LifecycleChange, LifecycleKind, TagChange
from threadbox.model.record import Value
from threadbox.model.seen import Mark
from threadbox.threads.posts.post_views import current_name
from threadbox.threads.read_state.seen_sets import SeenSet


class EventView(Value):
    activity_id: str
    kind: LifecycleKind | Literal["tagged"]
    author: Participant
    conclusion: str | None = None
    reason: str | None = None
    added_tags: list[str] = []
    removed_tags: list[str] = []
    seen: bool
    created_at: datetime


def event_view(call: Call, event: LifecycleChange | TagChange) -> EventView:
    seen = SeenSet(call.tx, event.thread_id, call.caller.id)
    view = EventView(
        activity_id=ids.activity_id(event.thread_id, event.number),
        kind="tagged" if isinstance(event, TagChange) else event.change,
        author=current_name(call, event.author),
        seen=event.author.id == call.caller.id or seen.has(Mark(None, event.number)),
        created_at=event.created_at,
    )
    if isinstance(event, TagChange):
        view.added_tags, view.removed_tags = event.added, event.removed
    elif event.change == "settled":
        view.conclusion = event.words
    else:
        view.reason = event.words
    return view
