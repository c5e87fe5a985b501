"""Copying the state of a move to every person. A request reads its person anyway, and so never the deployment."""

from functools import partial
from itertools import islice

from threadbox.model.accounts import PEOPLE, Person
from threadbox.model.deployment import Deployment
from threadbox.store import ranges
from threadbox.store.transaction import Transaction, transact

PEOPLE_PER_STEP = 25


def mark_everybody() -> None:
    """The list can lag behind. Whoever it misses is marked when a pause is renewed, or by the reconciliation."""
    people = ranges.listed(Person, PEOPLE)
    while person_ids := [person.person_id for person in islice(people, PEOPLE_PER_STEP)]:
        transact(partial(mark, person_ids))


def mark(person_ids: list[str], tx: Transaction) -> None:
    tx.prefetch(Deployment.at(), *map(Person.at, person_ids))
    deployment = tx.expect(Deployment.at())
    for person in map(tx.expect, map(Person.at, person_ids)):
        if (person.paused_until, person.in_import) != (deployment.paused_until, deployment.importing):
            person.paused_until, person.in_import = deployment.paused_until, deployment.importing
            tx.put(person)
            tx.rely_on(deployment)


def mark_importer(person_id: str, tx: Transaction) -> None:
    """Before the first batch, which leaves no room for it. Too early does no harm, since the deployment decides."""
    person = tx.expect(Person.at(person_id))
    person.in_import = True
    tx.put(person)
