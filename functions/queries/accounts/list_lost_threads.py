from itertools import islice
from typing import Annotated

from pydantic import Field

from threadbox.access import permissions
from threadbox.accounts.agents import own_agent
from threadbox.api.arguments import WORDS, Arguments, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.common import limits
from threadbox.inbox.waiting_rows import waiting_entries
from threadbox.model.accounts import Caller
from threadbox.model.record import Value
from threadbox.model.timers import Offer
from threadbox.store import ranges
from threadbox.threads.load import find_thread
from threadbox.threads.questions import requests


class ListLostThreads(Arguments):
    agent_id: Id
    group_ids: Annotated[list[Id], Field(max_length=limits.GROUPS), WORDS] | None = None
    may_read_all: bool | None = None
    revoked: bool = False


class LostThread(Value):
    thread_id: str
    title: str
    asks: bool = Field(description="Its open questions there would be withdrawn.")
    works: bool = Field(description="It could not finish the work that is queued or running there.")


class LostThreads(Value):
    items: list[LostThread]


@query("/api/agents/{agent_id}/lost-threads", who="people")
def list_lost_threads(call: Call, args: ListLostThreads) -> LostThreads:
    """What would end if an agent were given these settings, or were revoked. It changes nothing."""
    agent = own_agent(call, args.agent_id)
    changed = Caller(call.caller.person, agent.model_copy(update=args.model_dump(exclude_none=True)))
    waiting = [each.thread_id for each in waiting_entries(call.caller.id)]
    offered = [each.thread_id for each in islice(ranges.listed(Offer, Offer.list_name(agent.agent_id)), limits.PAGE)]
    heads = filter(None, (find_thread(call, thread_id) for thread_id in dict.fromkeys([*waiting, *offered])))
    lost = (
        LostThread(
            thread_id=head.thread_id,
            title=head.title,
            asks=any(post.author.id == agent.agent_id for post in requests.asking_posts(call.tx, head)),
            works=head.thread_id in offered,
        )
        for head in heads
        if not permissions.can_read_thread(changed, head)
    )
    return LostThreads(items=[each for each in lost if each.asks or each.works])
