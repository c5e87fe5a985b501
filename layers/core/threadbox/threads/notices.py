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


def notice(tx: Transaction, person: Participant, title: str, body: str, *, is_pushed: bool = False) -> None:
    home = Place(person.id, Project(id=names.project_id(permissions.HOME_NAME), name=permissions.HOME_NAME))
    head = new_head(tx, person, home, text.cut(title, limits.TITLE))
    head.source, head.started_by = NOTICES, SYSTEM
    put_post(tx, head, SYSTEM, body=body, person_id=person.id if is_pushed else None)


def new_sign_in(tx: Transaction, person: Person, browser: str) -> None:
    body = "If that was not you, sign it out in [Settings](/app/settings#sign-ins)."
    notice(tx, person.participant, f"New sign-in: {browser}", body, is_pushed=True)


def new_machine(tx: Transaction, person: Person, name: str) -> None:
    body = "If you did not allow it, revoke it in [Settings](/app/settings#machines)."
    notice(tx, person.participant, f"New machine: {name}", body, is_pushed=True)


def link_from_an_admin(tx: Transaction, person: Person, admin: str) -> None:
    body = "Whoever opens it is signed in as you. You can revoke it in [Settings](/app/settings#sign-ins)."
    notice(tx, person.participant, f"{admin} made a sign-in link for your account", body, is_pushed=True)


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
