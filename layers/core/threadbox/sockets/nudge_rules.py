"""Who is told to look."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from threadbox.access import permissions
from threadbox.common import ids
from threadbox.model.accounts import Caller
from threadbox.model.head import Head
from threadbox.sockets.socket_records import Interest, Listener
from threadbox.threads.waits.session_records import Session

HANDSHAKE = timedelta(seconds=30)
"""Until the function that accepts a connection has returned, API Gateway says that it is gone."""


@dataclass(frozen=True)
class News:
    """What one projection of a thread has moved."""

    head: Head
    thread_changed: bool
    rows_of: frozenset[str]
    """The people whose row changed. Agents are not told of these, which include drafts and looks."""
    sessions: frozenset[Session]
    """Those that have something new to fetch."""
    is_crowded: bool
    """Further sessions may, which the projector does not list."""


def sessions_of(listener: Listener) -> list[Session]:
    return [Session(listener.credential.participant_id, digest) for digest in listener.interest.sessions]


def concerns(news: News, listener: Listener) -> bool:
    interest, participant_id, work = listener.interest, listener.credential.participant_id, news.head.work
    if interest == Interest():
        return news.thread_changed or participant_id in news.rows_of
    is_assignee = work.assignee is not None and work.assignee.id == participant_id
    has_work = interest.work and is_assignee and work.queued is not None and work.round is None
    has_work |= interest.work and news.head.changes is not None and news.head.changes.errands_for == participant_id
    is_watched = has_work or news.head.thread_id in interest.thread_ids
    return (news.thread_changed and is_watched) or not news.sessions.isdisjoint(sessions_of(listener))


def reach(caller: Caller) -> str:
    return ids.digest(sorted(permissions.scopes(caller)))[:8]


def may_stay(listener: Listener, holder: Caller | None) -> bool:
    """A socket listens to the scopes that it opened with. If those change, its holder must open another."""
    return holder is not None and reach(holder) == listener.reach


def has_had_time_to_open(listener: Listener, now: datetime) -> bool:
    return now - listener.opened_at > HANDSHAKE
