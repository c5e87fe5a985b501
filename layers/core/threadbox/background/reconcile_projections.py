"""Comparing projections with their sources, a slice of the table at a time, and repairing them."""

from collections import Counter
from functools import partial
from itertools import islice

from threadbox.background.project_thread import project_thread
from threadbox.background.withdraw_after_departure import withdraw_in
from threadbox.export_import import mark_people
from threadbox.inbox.counts import totals
from threadbox.inbox.counts.count_records import Counts, Entry, Rebuilding, Reconciled
from threadbox.inbox.counts.entries import Finding
from threadbox.inbox.row_records import is_an_inbox
from threadbox.model.accounts import Person
from threadbox.model.head import Head
from threadbox.model.messages import Source
from threadbox.store import ranges
from threadbox.store.import_check import is_importing
from threadbox.store.transaction import Transaction, transact

SLICE_ITEMS = 500


def reconcile_slice() -> Counter[Finding]:
    """Safe beside a running projector. After the table's end, the next slice starts at its beginning."""
    rebuilding = transact(lambda tx: tx.get(Rebuilding().key))
    if is_importing() or (rebuilding and not rebuilding.cleared):
        return Counter()
    position = transact(lambda tx: tx.get_or(Reconciled()))
    records = list(islice(ranges.whole_table(position.after, SLICE_ITEMS), SLICE_ITEMS))
    position.after = (records[-1].key.pk, records[-1].key.sk) if len(records) == SLICE_ITEMS else None
    findings = Counter[Finding]()
    for record in records:
        if isinstance(record, Head):
            findings.update(project_thread(record.thread_id))
            withdraw_in(record.thread_id)
        elif isinstance(record, Person) and record.in_import:
            transact(partial(mark_people.mark, [record.person_id]))
    # From entries too, so that counts which are missing altogether are found.
    blanks = [each.blank_counts() for each in records if isinstance(each, Entry)]
    stored = [each for each in records if isinstance(each, Counts)]
    for counts in {each.key: each for each in [*_missing(blanks), *stored]}.values():
        findings[transact(partial(_check_counts, counts))] += 1
    for of in filter(is_an_inbox, {each.of for each in [*blanks, *stored]}):
        findings.update([] if transact(partial(totals.check, of)) else ["wrong"])
    transact(lambda tx: tx.overwrite(position))
    return findings


def _missing(blanks: list[Counts]) -> list[Counts]:
    tx = Transaction()
    tx.prefetch(*(blank.key for blank in blanks))
    return [blank for blank in blanks if tx.get(blank.key) is None]


def _check_counts(known: Counts, tx: Transaction) -> Finding:
    """An entry's tallies change only with the counts' revision, so a sum made during a change cannot commit."""
    counts = tx.get_or(Counts(of=known.of, scope_id=known.scope_id, project=known.project))
    tallies, sources = Counter[str](), dict[str, Source]()
    for entry in ranges.partition(Entry, Entry.partition(known.of, known.scope_id, known.project.id)):
        tallies.update(entry.tallies)
        sources |= {entry.source.key: entry.source} if entry.source else {}
    if (counts.tallies, counts.sources) == (tallies, sources):
        return "current"
    counts.tallies, counts.sources = dict(tallies), sources
    tx.put(counts)
    return "wrong"
