"""Queued input, rounds and leases. Each rule takes a thread's work and returns what it becomes."""

from datetime import datetime, timedelta
from typing import Any

from threadbox.common import limits
from threadbox.common.errors import Refusal
from threadbox.model.activity import Post
from threadbox.model.work import Assignee, Inputs, Round, Work


def is_active(work: Work) -> bool:
    return bool(work.queued or work.round)


def ready_at(work: Work) -> datetime | None:
    """From when a worker can claim it."""
    return work.round.lease_until if work.round else work.queued.since if work.queued else None


def has_lapsed(work: Work, now: datetime) -> bool:
    return work.round is not None and work.round.lease_until <= now


def is_queued(work: Work, post: Post) -> bool:
    return post.is_input and work.queued is not None and post.seq >= work.queued.first_seq


def can_be_claimed_by(work: Work, agent_id: str) -> bool:
    return bool(work.assignee and work.assignee.id == agent_id and work.queued and not work.round)


def with_input(work: Work, post: Post) -> Work:
    one = Inputs(first_seq=post.seq, count=1, since=post.created_at)
    return _with(work, queued=_joined(work.queued, one) if work.queued else one, cancelled=False)


def without_one_input(work: Work) -> Work:
    assert work.queued
    left = work.queued.count - 1
    return _with(work, queued=work.queued.model_copy(update={"count": left}) if left else None)


def assigned(work: Work, assignee: Assignee) -> Work:
    """A new assignee takes over what the old one had not finished."""
    same = work.assignee is not None and work.assignee.id == assignee.id
    return _with(work if same else _with(_put_back(work), lapses=0), assignee=assignee)


def claimed(work: Work, inputs: list[Post], lease_seconds: int, now: datetime) -> Work:
    assert work.queued
    taken = work.queued.model_copy(update={"count": len(inputs)})
    left = work.queued.count - len(inputs)
    return _with(
        work,
        queued=Inputs(first_seq=inputs[-1].seq + 1, count=left, since=now) if left else None,
        round=Round(inputs=taken, lease_seconds=lease_seconds, lease_until=now + timedelta(seconds=lease_seconds)),
        rounds=work.rounds + 1,
    )


def running_round(work: Work, number: int, now: datetime) -> Round:
    if work.round is None or work.rounds != number or has_lapsed(work, now):
        raise Refusal(
            "round_over", "That round has finished, lapsed or been cancelled. Stop working on it.", "round_id"
        )
    return work.round


def extended(work: Work, lease_seconds: int | None, now: datetime) -> Work:
    assert work.round
    seconds = lease_seconds or work.round.lease_seconds
    until = now + timedelta(seconds=seconds)
    return _with(work, round=Round(inputs=work.round.inputs, lease_seconds=seconds, lease_until=until))


def finished(work: Work) -> Work:
    return _with(work, round=None, lapses=0)


def gives_up(work: Work) -> bool:
    """Whether a lapse now would be one too many."""
    return work.lapses >= limits.LAPSES


def lapsed(work: Work) -> Work:
    return finished(work) if gives_up(work) else _with(_put_back(work), lapses=work.lapses + 1)


def cancelled(work: Work) -> Work:
    return _with(finished(work), queued=None, cancelled=True)


def _put_back(work: Work) -> Work:
    if work.round is None:
        return work
    return _with(work, round=None, queued=_joined(work.round.inputs, work.queued) if work.queued else work.round.inputs)


def _joined(earlier: Inputs, later: Inputs) -> Inputs:
    return earlier.model_copy(update={"count": earlier.count + later.count})


def _with(work: Work, **changes: Any) -> Work:
    return work.model_copy(update=changes)
