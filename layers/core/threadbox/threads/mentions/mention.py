"""Mentioning people and agents."""

from collections.abc import Sequence
from typing import NamedTuple

from threadbox.access import permissions
from threadbox.accounts.groups import find_reader
from threadbox.api.call import Call
from threadbox.common.errors import invalid
from threadbox.model.accounts import Agent
from threadbox.model.activity import Mentioned
from threadbox.model.head import Head, Stake
from threadbox.model.seen import Mark
from threadbox.store import ranges
from threadbox.threads import taking_part
from threadbox.threads.mentions.mention_records import Mention
from threadbox.threads.read_state.seen_sets import SeenSet


class Named(NamedTuple):
    """A mention as it was given."""

    id: str
    kind: str | None


def mention(call: Call, head: Head, named: list[Named], kept: Sequence[Mentioned] = ()) -> list[Mentioned]:
    """For the thread's next activity. `kept` are those that the post already has."""
    known = {each.id: each for each in kept}
    call.tx.prefetch(*(Agent.at(call.caller.person.person_id, each.id) for each in named if each.kind != "human"))
    mentioned: dict[str, Mentioned] = {}
    for index, (id, kind) in enumerate(named):
        if id not in known and (found := find_reader(call, head.scope_id, id)):
            known[id] = Mentioned(**dict(found.participant), since=head.activities + 1)
        if id not in known or kind not in (None, known[id].kind):
            raise invalid(
                f"mentions.{index}",
                "somebody who is mentioned cannot read this thread. Remove the mention.",
                for_programs="nobody with that id and kind can read this thread. See list_participants.",
            )
        mentioned[id] = known[id]
        if known[id].kind == "human":
            head.people.setdefault(id, Stake()).mentioned = True
        elif permissions.may_bring_in(call.caller, head):
            taking_part.add(head, id)
    if mentioned.keys() != {each.id for each in kept}:
        head.last_mention = head.activities + 1
    return list(mentioned.values())


def mentions_of(head: Head, person_id: str) -> list[Mention]:
    if not head.people.get(person_id, Stake()).mentioned:
        return []
    return list(ranges.partition(Mention, Mention.partition(head.thread_id, person_id)))


def unseen_among(seen: SeenSet, mentions: list[Mention]) -> list[Mention]:
    seen.prefetch(Mark(each.seq, each.since) for each in mentions)
    return [each for each in mentions if not seen.has(Mark(each.seq, each.since))]
