"""What is counted. An entry adds one to each tally that it names."""

from collections import Counter
from collections.abc import Iterable

from threadbox.access import permissions
from threadbox.inbox import section_rules
from threadbox.inbox.counts.count_records import Counts
from threadbox.inbox.row_records import Lane
from threadbox.inbox.section_rules import RowInputs
from threadbox.model.accounts import Caller
from threadbox.model.head import Head, Shelf

# Agents get tallies of their own, because the person's would tell them when the person has looked.
_AGENT_THREADS = "agent:threads"
_AGENT_UNREAD = "agent:unread"


def in_inbox(inputs: RowInputs) -> list[str]:
    shown = section_rules.has_row(inputs) and not inputs.snoozed
    named = [Lane.of(section_rules.row(inputs)).name] if shown else []
    public = inputs.as_agents_see_it()
    if section_rules.has_row(public) and not inputs.head.close:
        named += (
            [_AGENT_THREADS, _AGENT_UNREAD] if section_rules.place(public) in section_rules.UNREAD else [_AGENT_THREADS]
        )
    return named


def in_catalog(head: Head) -> list[str]:
    """A child is tallied by its parent's scope, which decides to whom it is an orphan."""
    if head.parent is None:
        return [head.shelf.name]
    return [f"{head.shelf.name}/{head.parent.scope_id}"] if head.listing else []


def roots_and_orphans(caller: Caller, counts: list[Counts], shelves: list[Shelf]) -> tuple[int, int]:
    wanted, roots, orphans = {shelf.name for shelf in shelves}, 0, 0
    for name, count in total(counts).items():
        shelf, _, parent_scope_id = name.partition("/")
        if shelf in wanted and not parent_scope_id:
            roots += count
        elif shelf in wanted and not permissions.can_read(caller, parent_scope_id):
            orphans += count
    return roots, orphans


def by_lane(counts: Iterable[Counts]) -> dict[Lane, int]:
    named = total(counts)
    return {Lane.named(name): count for name, count in named.items() if name not in (_AGENT_THREADS, _AGENT_UNREAD)}


def threads_and_unread(counts: list[Counts], *, for_agent: bool) -> tuple[int, int]:
    if for_agent:
        return total(counts)[_AGENT_THREADS], total(counts)[_AGENT_UNREAD]
    lanes = by_lane(counts)
    return sum(lanes.values()), sum(count for lane, count in lanes.items() if lane.section in section_rules.UNREAD)


def total(counts: Iterable[Counts]) -> Counter[str]:
    return sum((Counter(each.tallies) for each in counts), Counter[str]())
