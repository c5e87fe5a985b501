"""Copying a thread's events to the mailboxes of the agent sessions that sent in it."""

from functools import partial
from itertools import islice

from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.store import ranges
from threadbox.store.transaction import Transaction, transact
from threadbox.threads import log
from threadbox.threads.waits import reply_rules
from threadbox.threads.waits.session_records import Mailbox, MailboxEntry, Session, Watcher

ACTIVITIES_PER_STEP = 90
"""With the watcher and the mailbox, within DynamoDB's 100 actions."""


def fill_mailboxes(head: Head) -> None:
    if not head.last_event:
        return
    for watcher in ranges.partition(Watcher, Watcher.partition(head.thread_id)):
        position = watcher.position
        while position.number < head.last_event:
            position = transact(partial(_copy_some, head, watcher.session)).position


def _copy_some(head: Head, session: Session, tx: Transaction) -> Watcher:
    """The position moves in the same transaction as the entries, so each event is copied once."""
    tx.prefetch(Watcher.at(head.thread_id, session), Mailbox.at(session))
    watcher = tx.expect(Watcher.at(head.thread_id, session))
    mailbox = tx.get_or(Mailbox(session=session))
    for activity in islice(log.activities_after(head, watcher.position), ACTIVITIES_PER_STEP):
        watcher.position = activity.position
        tx.put(watcher)
        if reply_rules.is_event_for(activity, session.participant_id):
            mailbox.entries += 1
            tx.put(mailbox)
            entry = MailboxEntry(
                session=session,
                entry=mailbox.entries,
                thread_id=head.thread_id,
                position=activity.position,
                happened_at=activity.created_at,
                is_post=isinstance(activity, Post),
                replies_to_agent=reply_rules.is_reply_to(activity, session.participant_id),
            )
            tx.put(entry)
    return watcher
