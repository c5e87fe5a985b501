"""Bringing everything that derives from a thread up to date."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from threadbox.accounts.departures import LATE_ROW, note_departure
from threadbox.background.create_deliveries import create_deliveries
from threadbox.common import ids, limits
from threadbox.inbox import section_rules
from threadbox.inbox.counts import tally_rules
from threadbox.inbox.counts.count_records import CatalogEntry, Entry, catalog_of
from threadbox.inbox.counts.entries import Finding, Refreshed, entry_keys, refresh
from threadbox.inbox.feed_records import Change
from threadbox.inbox.row_inputs import load_row_inputs, row_input_keys
from threadbox.inbox.row_records import InboxEntry, inbox_of
from threadbox.model.accounts import Person
from threadbox.model.head import Head
from threadbox.model.record import Key
from threadbox.sockets import nudges
from threadbox.sockets.nudge_rules import News
from threadbox.store.import_check import waits_for_import
from threadbox.store.transaction import Transaction, transact
from threadbox.threads.lifecycle import lifecycle_rules
from threadbox.threads.mentions.fan_out import fan_out_mentions
from threadbox.threads.waits.mailboxes import fill_mailboxes

ROWS_PER_STEP = 4
"""More would lose more races, since each row takes its person's feed with it."""


def project_thread(thread_id: str) -> list[Finding]:
    """Returns how it found each entry. An import projects its own threads, once they are whole."""

    def read(tx: Transaction) -> Head | None:
        head = tx.get(Head.at(thread_id))
        owner = tx.get(Person.at(head.owner.id)) if head else None
        return None if waits_for_import(tx, owner) else tx.expect(Head.at(thread_id))

    return project(head, nudges.nudge) if (head := transact(read)) else []


def project(head: Head, tell: Callable[[News], None] = lambda news: None) -> list[Finding]:
    # Mailboxes first: an agent may be waiting on one.
    filled = fill_mailboxes(head)
    fan_out_mentions(head)
    people, refreshed = list(head.people), dict[str, Refreshed]()
    for start in range(0, len(people), ROWS_PER_STEP):
        refreshed |= transact(partial(_refresh_entries, head, people[start : start + ROWS_PER_STEP], start == 0))
    moved = {of: each.head for of, each in refreshed.items() if each.moved_feed}
    if moved or filled.sessions:
        rows_of = frozenset(id for id in people if inbox_of(id) in moved)
        # The head that the feed reports, which may be newer: no later projection would have that as news.
        changed = moved.get(catalog_of(head.scope_id))
        tell(News(changed or head, changed is not None, rows_of, filled.sessions, filled.is_crowded))
    create_deliveries(head)
    return [each.finding for each in refreshed.values()]


def _refresh_entries(known: Head, person_ids: list[str], with_catalog: bool, tx: Transaction) -> dict[str, Refreshed]:
    """Three calls for all of them: the entries, then their sources, then the commit."""
    makers: dict[str, Callable[[Head], Entry]] = {inbox_of(id): partial(_inbox_entry, tx, id) for id in person_ids}
    makers |= {catalog_of(known.scope_id): _catalog_entry} if with_catalog else {}
    tx.prefetch(*(key for of in makers for key in entry_keys(of, known)))
    tx.prefetch(known.key, *(key for id in person_ids for key in row_input_keys(known, id)))
    before = {id: tx.get(_entry_at(id, known)) for id in person_ids}
    refreshed = {of: refresh(tx, of, known, make) for of, make in makers.items()}
    for person_id, old in before.items():
        if _may_have_missed_a_departure(old, tx.expect(_entry_at(person_id, known)), tx.now):
            note_departure(tx, person_id)
    return refreshed


def _may_have_missed_a_departure(old: InboxEntry | None, new: InboxEntry, now: datetime) -> bool:
    """A departure is followed through rows that wait. This one was closed, or has been long in coming."""
    if new.row is None or new.row.waiting_since is None or (old and old.row and old.row.waiting_since):
        return False
    return (old is not None and old.row is None) or now - new.row.waiting_since > LATE_ROW


def _entry_at(person_id: str, head: Head) -> Key[InboxEntry]:
    return InboxEntry.at(inbox_of(person_id), Change(head.thread_id, head.scope_id, head.project.id))


def _inbox_entry(tx: Transaction, person_id: str, head: Head) -> InboxEntry:
    inputs = load_row_inputs(tx, head, person_id)
    row = section_rules.row(inputs) if section_rules.has_row(inputs) else None
    sources = [head, inputs.reader, inputs.draft, *inputs.agent_readers]
    requests = [(request.seq, len(request.questions)) for request in inputs.requests]
    mentions = [mention.since for mention in inputs.mentions]
    # What older releases stored differently. With these, such a row counts as behind and raises no alarm.
    newer = [each.key for each in inputs.questions if len(each.prompt) > limits.PREVIEW]
    newer += row.sent.awaits if row and row.sent else []
    newer += ["draft"] if row and row.question and row.question.has_draft else []
    return InboxEntry(
        of=inbox_of(inputs.person_id),
        thread_id=head.thread_id,
        scope_id=head.scope_id,
        project=head.project,
        source=head.source,
        made_from=ids.digest([source.rev if source else 0 for source in sources], requests, mentions, *newer)[:16],
        row=row,
        tallies=tally_rules.in_inbox(inputs),
    )


def _catalog_entry(head: Head) -> CatalogEntry:
    state = [head.version, head.activities, lifecycle_rules.status(head), head.work.rounds, bool(head.active_children)]
    state += [head.delivery_changes] if head.delivery_changes else []
    state += [head.delivery_changes, head.changes.news] if head.changes else []
    state += [True] * head.work.continues
    return CatalogEntry(
        of=catalog_of(head.scope_id),
        thread_id=head.thread_id,
        scope_id=head.scope_id,
        project=head.project,
        made_from=str(head.rev),
        state=ids.digest(state)[:16],
        tallies=tally_rules.in_catalog(head),
    )
