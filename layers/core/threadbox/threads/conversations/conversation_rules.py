"""A conversation's state, from its last report and from what is known since."""

from datetime import datetime
from typing import NamedTuple

from threadbox.model.head import Head
from threadbox.threads.conversations.conversation_records import Conversation, Reporter, State
from threadbox.threads.work import queue_rules
from threadbox.threads.work.worker_records import Worker

ORDER: list[State] = ["stopped", "running", "idle", "ended"]


class Standing(NamedTuple):
    state: State
    since: datetime
    out_of_touch: bool = False


def standing(conversation: Conversation, reporter: Reporter | None, head: Head | None, now: datetime) -> Standing:
    """`head` is that of a worker's thread. It says more than the report, which is only that the agent is there."""
    if conversation.state == "ended" or reporter is None:
        return Standing("ended", conversation.since)
    if reporter.online_until <= now:
        return Standing("ended", reporter.online_until, out_of_touch=not reporter.has_left)
    if head is None:
        return Standing(conversation.state, conversation.since)
    work, since = head.work, max(conversation.since, head.last_post_at)
    if queue_rules.stoppage(work) or (work.round and head.is_asking):
        return Standing("stopped", work.stopped_since or since)
    return Standing("running", conversation.since) if work.round else Standing("idle", since)


def can_continue(worker: Worker, conversation: Conversation) -> bool:
    projects = [each.id for each in worker.projects]
    is_there = worker.machine == conversation.machine and conversation.project and conversation.project.id in projects
    return bool(is_there) and worker.client == conversation.client
