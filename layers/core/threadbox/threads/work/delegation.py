"""Handing work to another agent, and telling the parent how it ended."""

from threadbox.access import permissions
from threadbox.api.call import Call
from threadbox.model.accounts import SYSTEM, Caller, Person
from threadbox.model.activity import Delegated
from threadbox.model.head import Head
from threadbox.model.work import Delegator, Outcome
from threadbox.threads import log
from threadbox.threads.posts.append import put_post, require_postable
from threadbox.threads.routing.placement_rules import Place
from threadbox.threads.start import start_child
from threadbox.threads.work.abandonment import abandon
from threadbox.threads.work.assignment import takes_input_from


def delegate(call: Call, parent: Head, place: Place, title: str) -> Head:
    """Starts the child. The parent's version stays, so a close of it can still be undone."""
    require_postable(call, parent)
    is_its_own = parent.work.assignee is not None and parent.work.assignee.id == call.caller.id
    delegator = Delegator(
        id=call.caller.id,
        person_id=call.caller.person.person_id,
        starts_work=is_its_own or permissions.may_start_work(call.caller),
    )
    child = start_child(call, parent, place, title, delegator)
    parent.delegated_to = list(dict.fromkeys([*parent.delegated_to, child.scope_id]))
    log.append(call.tx, parent, Delegated, call.caller.participant)
    return child


def report(call: Call, child: Head, summary: str, outcome: Outcome) -> None:
    """The delegator asked for this post, so it needs no access of the agent that did the work."""
    if child.parent is None or child.parent.delegator is None:
        return
    parent, delegator = call.tx.expect(Head.at(child.parent.thread_id)), child.parent.delegator
    person = Caller(call.tx.expect(Person.at(delegator.person_id)), None)
    has_access = permissions.can_read(person, child.scope_id) and permissions.can_write(person, parent.scope_id)
    if parent.archived or not has_access or delegator.chose != call.caller.id:
        abandon(call.tx, child, SYSTEM)
        return
    is_input = delegator.starts_work and takes_input_from(call.tx, parent, person.person)
    by, person_id = call.caller.participant, call.caller.person.person_id
    put_post(call.tx, parent, by, body=summary, outcome=outcome, is_input=is_input, person_id=person_id)
