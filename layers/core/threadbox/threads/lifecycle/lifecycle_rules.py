"""Closing and Undo."""

from collections.abc import Collection
from datetime import datetime
from typing import Literal

from threadbox.common.errors import Refusal
from threadbox.model.head import Close, Head, Status

CloseRefusal = Literal["not_root", "archived", "already_closed", "running", "queued", "active_child", "open_request"]


def is_done(head: Head) -> bool:
    return bool(head.close or head.settled or head.archived)


def ends_waits(head: Head, now: datetime) -> bool:
    return head.archived or (head.close is not None and (head.close.final_at or now) <= now)


def status(head: Head) -> Status:
    """A close leaves the work as it was, so Undo brings the earlier status back."""
    if head.close:
        return "closed"
    if head.work.round:
        return "running"
    if head.work.queued:
        return "queued"
    return "cancelled" if head.work.cancelled else "idle"


def close_refusal(head: Head, closer_id: str, waiting_on: Collection[str]) -> CloseRefusal | None:
    """The first reason not to close. `waiting_on` are the people for whom a request waits."""
    if head.parent:
        return "not_root"
    if head.archived:
        return "archived"
    if head.close:
        return "already_closed"
    if head.work.round:
        return "running"
    if head.work.queued:
        return "queued"
    if head.active_children:
        return "active_child"
    if any(person_id != closer_id for person_id in waiting_on):
        return "open_request"
    return None


def require_settled(head: Head, settled: bool, expected_version: int | None) -> None:
    if expected_version not in (None, head.lifecycle_version) or (head.settled is not None) != settled:
        words = f"The thread is {'' if head.settled else 'not '}settled. Read it again, then decide."
        advice = f"It is at lifecycle_version {head.lifecycle_version}."
        raise Refusal("version_conflict", words, "expected_lifecycle_version", advice=advice)


def current_close(head: Head) -> Close | None:
    """The close that Undo can still reverse: nothing has changed the thread since."""
    return head.close if head.close and head.close.version == head.version else None


def can_undo(head: Head, request_id: str, version: int) -> bool:
    close = current_close(head)
    return close is not None and (close.request_id, close.version) == (request_id, version)
