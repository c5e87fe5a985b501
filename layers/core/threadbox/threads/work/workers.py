"""Reading which of a person's workers are online, and what keeps them busy."""

from datetime import datetime
from itertools import islice

from threadbox.common import limits
from threadbox.model.head import Head
from threadbox.model.timers import Offer
from threadbox.store import ranges
from threadbox.store.transaction import Transaction
from threadbox.threads.work.worker_records import Worker


def workers_of(person_id: str) -> list[Worker]:
    return list(islice(ranges.partition(Worker, Worker.partition(person_id)), 10 * limits.WORKERS))


def online(workers: list[Worker], now: datetime) -> list[Worker]:
    return [each for each in workers if each.online_until > now]


def of_assignee(head: Head) -> list[Worker]:
    assignee = head.work.assignee
    return [each for each in workers_of(assignee.person_id) if each.agent_id == assignee.id] if assignee else []


def under_way(tx: Transaction, agent_id: str) -> list[Head]:
    """The threads in which an agent has a round."""
    offers = islice(ranges.listed(Offer, Offer.list_name(agent_id), page_size=limits.PAGE), limits.PAGE)
    keys = [Head.at(each.thread_id) for each in offers if not each.is_queued]
    tx.prefetch(*keys)
    return [head for head in map(tx.expect, keys) if head.work.round]


def has_no_worker(tx: Transaction, head: Head, *, ever_had_one: bool = False) -> bool:
    """Its input is queued, and none of its assignee's workers is online."""
    if head.work.queued is None or head.work.round:
        return False
    known = of_assignee(head)
    return (bool(known) or not ever_had_one) and not online(known, tx.now)
