"""Asking for an errand, finding one, and ending it."""

from threadbox.access import permissions
from threadbox.api.call import Call
from threadbox.common import ids
from threadbox.common.errors import invalid, not_found
from threadbox.model.head import Head
from threadbox.store.transaction import Transaction
from threadbox.threads.changes import errand_rules
from threadbox.threads.changes.change_records import Errand, ErrandKind, ThreadChanges
from threadbox.threads.load import find_thread, open_thread
from threadbox.threads.posts.append import require_postable


def ask(
    call: Call,
    thread_id: str,
    kind: ErrandKind,
    revision: str | None = None,
    *,
    message: str | None = None,
    path: str | None = None,
) -> Errand:
    head = open_thread(call, thread_id)
    require_postable(call, head)
    changes = call.tx.get(ThreadChanges.at(thread_id))
    if changes is None or changes.reported is None:
        raise invalid("thread_id", "no worker has reported changes in this thread.")
    permissions.require_may_ask_errands(call.caller, changes.person_id)
    asked = Errand(
        thread_id=thread_id,
        scope_id=head.scope_id,
        number=changes.errands + 1,
        kind=kind,
        agent_id=changes.agent_id,
        keeper=changes.keeper,
        revision=revision or changes.reported.revision,
        shown_file_id=changes.reported.file_id,
        message=message,
        path=path,
        created_at=call.now,
    )
    waiting = pending(call.tx, changes)
    if same := errand_rules.same_as(asked, waiting):
        return same
    errand_rules.require_possible(asked, changes.reported, waiting)
    changes.errands, changes.pending = asked.number, [*changes.pending, asked.number]
    changes.last_errand = changes.last_errand if kind == "fetch_file" else asked.number
    call.tx.put(asked)
    call.tx.overwrite(errand_rules.offer(asked))
    announce(call.tx, head, changes)
    return asked


def pending(tx: Transaction, changes: ThreadChanges) -> list[Errand]:
    tx.prefetch(*(keys := [Errand.at(changes.thread_id, number) for number in changes.pending]))
    return [tx.expect(key) for key in keys]


def open_errand(call: Call, errand_id: str) -> tuple[Head, Errand]:
    """For the people who can read its thread, and for the agent that it was asked of."""
    parsed = ids.parse_errand_id(errand_id)
    head = find_thread(call, parsed[0]) if parsed else None
    errand = call.tx.get(Errand.at(*parsed)) if parsed and head else None
    if head is None or errand is None or not permissions.can_read_errand(call.caller, errand.agent_id):
        raise not_found("errand", "errand_id")
    return head, errand


def end(tx: Transaction, head: Head, errand: Errand, *, failed: bool, reason: str | None) -> None:
    changes = tx.expect(ThreadChanges.at(head.thread_id))
    errand.status, errand.reason, errand.lease_until = "failed" if failed else "done", reason, None
    changes.pending = [number for number in changes.pending if number != errand.number]
    tx.put(errand)
    tx.delete(errand_rules.offer(errand))
    announce(tx, head, changes)


def announce(tx: Transaction, head: Head, changes: ThreadChanges) -> None:
    """Through the head, whose change reaches rows, tabs and workers."""
    head.changes = errand_rules.brief(head, changes)
    tx.put(changes)
    tx.put(head)
