"""Starting a thread."""

from threadbox.api.call import Call
from threadbox.common import ids, limits
from threadbox.common.errors import invalid
from threadbox.model.accounts import Participant
from threadbox.model.head import Head, Parent, Stake
from threadbox.model.seen import Mark
from threadbox.model.work import Child, Delegator
from threadbox.store.transaction import Transaction
from threadbox.threads.routing.placement_rules import Place
from threadbox.threads.routing.pointer_records import KnownProject


def new_head(tx: Transaction, owner: Participant, place: Place, title: str) -> Head:
    """The head is put as new, so an occupied id fails the commit and the next attempt draws another."""
    known = tx.get_or(KnownProject(scope_id=place.scope_id, project=place.project))
    if not known.rev:
        tx.put(known)
    head = Head(
        thread_id=ids.new_thread_id(_fit_for_an_address(title)),
        scope_id=place.scope_id,
        owner=owner,
        project=known.project,
        title=title,
        created_at=tx.now,
        people={owner.id: Stake()},
    )
    tx.put(head)
    return head


def _fit_for_an_address(title: str) -> str:
    """A thread's id is in every link that a chat or a push gets."""
    if all(len(word) < 8 or word.rstrip(".,?!").isalpha() for word in title.split()):
        return title
    # Here, so that a cold start pays for the rules only where a title could hold a secret.
    from threadbox.common.masking import masked

    return masked(title)


def start_thread(call: Call, place: Place, title: str) -> Head:
    call.scopes_used.add(place.scope_id)
    head = new_head(call.tx, call.caller.person.participant, place, title)
    head.started_by = call.caller.participant
    return head


def start_child(call: Call, parent: Head, place: Place, title: str, cause: Delegator | Mark) -> Head:
    """Delegated by somebody, or branched from a post's revision."""
    delegated = isinstance(cause, Delegator)
    depth = parent.parent.depth + 1 if parent.parent else 1
    if depth > limits.DEPTH:
        field = "thread_id" if delegated else "parent_post_id"
        raise invalid(
            field, f"subthreads and delegated work nest at most {limits.DEPTH} deep. Start from a thread higher up."
        )
    child = start_thread(call, place, title)
    child.parent = Parent(
        thread_id=parent.thread_id,
        scope_id=parent.scope_id,
        root_id=parent.root_id,
        depth=depth,
        delegator=cause if isinstance(cause, Delegator) else None,
        branched_from=cause if isinstance(cause, Mark) else None,
    )
    link = Child(
        relation="delegated" if delegated else "subthread",
        of=parent.thread_id if delegated else parent.root_id,
        thread_id=child.thread_id,
        scope_id=child.scope_id,
        created_at=call.now,
    )
    call.tx.put(link)
    return child
