"""Telling sockets to look. A nudge says nothing more, so one that is lost costs time and never data."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from functools import partial

from botocore.exceptions import BotoCoreError, ClientError

from threadbox.access import permissions, tokens
from threadbox.common.logs import logger
from threadbox.model.head import Head
from threadbox.sockets import connections, nudge_rules
from threadbox.sockets.nudge_rules import News
from threadbox.sockets.socket_records import Interest, Listener
from threadbox.store.clients import client
from threadbox.store.transaction import Transaction, transact
from threadbox.threads.waits import mailboxes

NUDGE = b"look"
AT_ONCE = 10
"""The size of the SDK's pool of connections."""


def nudge(news: News) -> None:
    tx = Transaction()
    listeners = list(connections.listening_to(news.head.scope_id, tx.now))
    if news.is_crowded and news.thread_changed:
        sessions = [session for each in listeners for session in nudge_rules.sessions_of(each)]
        news = replace(news, sessions=news.sessions | mailboxes.fetching(tx, news.head, sessions))
    concerned = _still_allowed(tx, [each for each in listeners if nudge_rules.concerns(news, each)])
    readers = [each for each in concerned if _can_read(tx, each, news.head.scope_id)]
    _for_each(readers, partial(_send, tx))


def nudge_people(head: Head) -> None:
    """For what only an open page shows, and no feed reports."""
    nudge(News(head, thread_changed=False, rows_of=frozenset(head.people), sessions=frozenset(), is_crowded=False))


def nudge_own(person_id: str, agent_id: str | None = None) -> None:
    """A person's open pages, or one of their agents where it listens for work. It is about no thread."""
    tx, who = Transaction(), (agent_id or person_id, Interest(work=agent_id is not None))
    listeners = connections.listening_to(person_id, tx.now)
    concerned = [each for each in listeners if (each.credential.participant_id, each.interest) == who]
    _for_each(_still_allowed(tx, concerned), partial(_send, tx))


def check_sockets_of(person_id: str) -> None:
    """Ends those of a person and their agents whose credential is revoked, or whose groups have changed."""
    tx = Transaction()
    _still_allowed(tx, list(connections.listening_to(person_id, tx.now)))


def _still_allowed(tx: Transaction, listeners: list[Listener]) -> list[Listener]:
    tx.prefetch(*(key for each in listeners for key in each.credential.keys))
    allowed, outdated = list[Listener](), list[Listener]()
    for each in listeners:
        (allowed if nudge_rules.may_stay(each, tokens.holder(tx, each.credential)) else outdated).append(each)
    _for_each(outdated, _end)
    return allowed


def _can_read(tx: Transaction, listener: Listener, scope_id: str) -> bool:
    holder = tokens.holder(tx, listener.credential)
    return holder is not None and permissions.can_read(holder, scope_id)


def _send(tx: Transaction, listener: Listener) -> None:
    gateway = client("apigatewaymanagementapi")
    try:
        gateway.post_to_connection(ConnectionId=listener.connection_id, Data=NUDGE)
    except gateway.exceptions.GoneException:
        if nudge_rules.has_had_time_to_open(listener, tx.now):
            transact(partial(connections.forget, listener.connection_id))


def _end(listener: Listener) -> None:
    transact(partial(connections.forget, listener.connection_id))
    client("apigatewaymanagementapi").delete_connection(ConnectionId=listener.connection_id)


def _for_each(listeners: Sequence[Listener], act: Callable[[Listener], None]) -> None:
    """A socket that cannot be reached holds up no other, and no projection."""

    def attempt(listener: Listener) -> None:
        try:
            act(listener)
        except (BotoCoreError, ClientError) as error:
            logger.info("A socket was not reached", error=type(error).__name__)

    with ThreadPoolExecutor(AT_ONCE) as pool:
        attempts = [pool.submit(copy_context().run, attempt, each) for each in listeners]
    for each in attempts:
        each.result()
