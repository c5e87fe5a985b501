"""Keeping track of the agents that take part in a thread."""

from threadbox.access import permissions
from threadbox.common import limits
from threadbox.model.head import Head


def add(head: Head, agent_id: str, *, from_seq: int = 0) -> None:
    if from_seq < permissions.taking_part(head).get(agent_id, permissions.NO_POST):
        _keep(head, agent_id, from_seq)


def keep_assignee(head: Head) -> None:
    """Call it before the thread gets another, or none."""
    if (assignee := head.work.assignee) and not assignee.uninvited:
        _keep(head, assignee.id, 0)


def _keep(head: Head, agent_id: str, from_seq: int) -> None:
    # The head must stay small, so the earliest makes room.
    head.agents = dict([*(head.agents | {agent_id: from_seq}).items()][-limits.AGENTS_IN_A_THREAD :])
