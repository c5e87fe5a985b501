"""Notices: threads in which Threadbox itself tells a person something."""

from threadbox.access import permissions
from threadbox.common import limits, names, text
from threadbox.model.accounts import SYSTEM, Caller, Participant, Person
from threadbox.model.head import Head, Project
from threadbox.model.messages import Source
from threadbox.store.transaction import Transaction
from threadbox.threads.posts.append import put_post
from threadbox.threads.routing.placement_rules import Place
from threadbox.threads.start import new_head

NOTICES = Source(key="notices", name="Notices", symbol="🔔")


def notice(tx: Transaction, person: Participant, title: str, body: str) -> None:
    home = Place(person.id, Project(id=names.project_id(permissions.HOME_NAME), name=permissions.HOME_NAME))
    head = new_head(tx, person, home, text.cut(title, limits.TITLE))
    head.source, head.started_by = NOTICES, SYSTEM
    put_post(tx, head, SYSTEM, body=body)


def work_given_up(tx: Transaction, head: Head) -> None:
    # An owner who has left the thread's group must learn nothing more of it.
    if not permissions.can_read(Caller(tx.expect(Person.at(head.owner.id)), None), head.scope_id):
        return
    notice(
        tx,
        head.owner,
        f"Work stopped: {head.title}",
        f"The agent took up [this thread](/app/threads/{head.thread_id}) {limits.LAPSES + 1} times and never finished. "
        "Its worker may be crashing. Nothing was deleted: post in the thread to try again.",
    )
