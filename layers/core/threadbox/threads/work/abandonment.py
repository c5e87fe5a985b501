"""Delegated work that will not be done."""

from threadbox.model.accounts import Participant
from threadbox.model.activity import Abandoned
from threadbox.model.head import Head
from threadbox.model.work import Outcome
from threadbox.store.transaction import Transaction
from threadbox.threads import log


def abandon(tx: Transaction, child: Head, by: Participant) -> None:
    """Ends the delegator's wait without a post, which would reopen the parent and set its assignee to work."""
    if child.parent and child.parent.delegator:
        delegator_id = child.parent.delegator.id
        outcome = Outcome(thread_id=child.thread_id, scope_id=child.scope_id, failed=True, delegator_id=delegator_id)
        log.append(tx, tx.expect(Head.at(child.parent.thread_id)), Abandoned, by, outcome=outcome)
