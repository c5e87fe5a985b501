"""Queued input, rounds and leases. Each rule takes a thread's work and returns what it becomes."""

from datetime import datetime, timedelta
from typing import Any, Literal

from threadbox.common import limits
from threadbox.common.errors import Refusal
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.timers import Offer, Timer
from threadbox.model.work import AgentOptions, Assignee, Handover, Inputs, Pause, Round, Stoppage, Work

InputState = Literal["waiting", "steering", "joined", "interrupted", "withdrawn"]

HANDOVER_GRACE = timedelta(seconds=60)
MOST_HANDOVERS = 3
STALLS_AFTER = timedelta(minutes=2)
AFTER_A_RESET = timedelta(seconds=3)
"""The provider's clock is not ours."""


def is_active(work: Work) -> bool:
    return bool(work.queued or work.round)


def ready_at(work: Work) -> datetime | None:
    """From when a worker can claim it."""
    if work.round:
        return work.round.lease_until
    return work.queued.since if work.queued else min((each.due_at for each in work.handovers), default=None)


def has_lapsed(work: Work, now: datetime) -> bool:
    return work.round is not None and work.round.lease_until <= now


def is_queued(work: Work, post: Post) -> bool:
    return post.is_input and work.queued is not None and post.seq >= work.queued.first_seq


def was_claimed(work: Work, post: Post) -> bool:
    is_taken = post.is_input and (not is_queued(work, post) or _is_paused(work, post))
    return (is_taken or post.met_round == "joined") and post.cancellation is None


def is_waiting(work: Work, post: Post) -> bool:
    """It is queued, and no agent has it."""
    was_begun = work.cut_off_at is not None and post.created_at <= work.cut_off_at
    return is_queued(work, post) and not (was_begun or was_claimed(work, post))


def input_state(work: Work, post: Post) -> InputState | None:
    if post.withdrawn:
        return "withdrawn"
    if is_waiting(work, post):
        return "steering" if post.seq in work.steering else "waiting"
    return post.met_round


def _is_paused(work: Work, post: Post) -> bool:
    return work.paused is not None and work.paused.round.inputs.first_seq <= post.seq < work.paused.later_seq


def unfinished_round(work: Work) -> Round | None:
    """The one that runs, or that can still go on."""
    return work.paused.round if work.paused else work.round


def stoppage(work: Work) -> Stoppage | None:
    if work.stopped_since is None:
        return None
    return "cut_off" if work.cut_off_at else "no_worker" if work.queued else "failed"


def after_editing(work: Work, post: Post) -> Work:
    """Of input that was claimed."""
    if (round := unfinished_round(work)) is None or post.seq < round.inputs.first_seq:
        return work
    edited = round.model_copy(update={"input_edited": True})
    if work.paused:
        return _with(work, paused=work.paused.model_copy(update={"round": edited}))
    return _with(work, round=edited)


def can_be_claimed_by(work: Work, agent_id: str, now: datetime) -> bool:
    has_input = work.queued or overdue_handovers(work, now)
    return bool(work.assignee and work.assignee.id == agent_id and has_input and not work.round)


def overdue_handovers(work: Work, now: datetime) -> list[int]:
    return sorted(each.seq for each in work.handovers if each.due_at <= now)


def with_input(work: Work, post: Post) -> Work:
    one = Inputs(first_seq=post.seq, count=1, since=post.created_at)
    if work.queued:
        return _with(work, queued=_joined(work.queued, one), cancelled=False)
    return _with(work, queued=one, cancelled=False, stopped_since=work.cut_off_at)


def without_one_input(work: Work) -> Work:
    assert work.queued
    if left := work.queued.count - 1:
        return _with(work, queued=work.queued.model_copy(update={"count": left}))
    return _with(work, queued=None, stopped_since=None)


def with_steering(work: Work, post: Post) -> Work:
    """With no round to join, or too many waiting to, it is input like any other."""
    return _with(work, steering=[*work.steering, post.seq][: limits.STEERING])


def withdrawn(work: Work, post: Post) -> Work:
    return _with(without_one_input(work), steering=[each for each in work.steering if each != post.seq])


def joined(work: Work, post: Post, now: datetime) -> Work:
    """From here on it shares the fate of the round's own input."""
    handover = Handover(seq=post.seq, due_at=now, in_round=True)
    # Beyond that many, a round that dies finds it in the conversation.
    return _with(withdrawn(work, post), handovers=[*work.handovers, handover][: MOST_HANDOVERS + limits.STEERING])


def after_taking(work: Work, post: Post) -> Work:
    """A paused round cannot go on once a wait has some of its input."""
    return _with(work, paused=None) if _is_paused(work, post) else work


def handed_over(work: Work, seq: int, session: str | None, now: datetime) -> Work:
    """One input leaves the queue for a wait whose caller may have gone."""
    if len(work.handovers) >= MOST_HANDOVERS:
        # A round that dies is run again with the whole conversation. Without a round, only the queue is safe.
        return without_one_input(work) if work.round else work
    handover = Handover(seq=seq, session=session, due_at=now + HANDOVER_GRACE, in_round=work.round is not None)
    return _with(without_one_input(work), handovers=[*work.handovers, handover])


def received(work: Work, seq: int) -> Work:
    return _with(work, handovers=[each for each in work.handovers if each.in_round or each.seq != seq])


def after_assignees_post(work: Work, session: str | None) -> Work:
    """A post shows that the wait's caller is there, unless it may be another session's or a worker's."""

    def is_received(handover: Handover) -> bool:
        return handover.session == session if handover.session and session else work.round is None

    return _with(work, handovers=[each for each in work.handovers if each.in_round or not is_received(each)])


def assigned(work: Work, assignee: Assignee) -> Work:
    """A new assignee takes over what the old one had not finished. A failure still waits for its person."""
    same = work.assignee is not None and work.assignee.id == assignee.id
    if same:
        return _with(work, assignee=assignee)
    since = work.stopped_since if stoppage(work) == "failed" else None
    since = work.failed.since if work.continues and work.failed else since
    afresh = _with(put_back(work), lapses=0, paused=None, cut_off_at=None, stopped_since=since, resets_at=None)
    return _with(without_options(afresh), assignee=assignee)


def with_options(work: Work, chosen: AgentOptions) -> Work:
    """What is not chosen stays."""
    options = work.options.model_copy(update=chosen.model_dump(exclude_none=True))
    return _with(work, options=options, mode_version=work.mode_version + (chosen.mode is not None))


def without_options(work: Work) -> Work:
    return _with(work, options=AgentOptions(), mode_version=work.mode_version + bool(work.rounds))


def directed_by(work: Work, person_id: str, last_seq: int) -> Work:
    """Whoever reassigns or retries old input starts it, no matter who wrote it."""
    assert work.assignee
    return _with(work, others_through=0 if work.assignee.person_id == person_id else last_seq)


def is_from_others(work: Work, post: Post) -> bool:
    assert work.assignee
    return post.person_id != work.assignee.person_id or post.seq <= work.others_through


def claimed(work: Work, inputs: list[Post], last_seq: int, lease_seconds: int, now: datetime) -> Work:
    """`inputs` are the earliest of the queue and the overdue handovers together."""
    queued = work.queued or Inputs(first_seq=last_seq + 1, count=0, since=now)
    count, seqs = sum(is_queued(work, post) for post in inputs), {post.seq for post in inputs}
    left = Inputs(first_seq=max(queued.first_seq, inputs[-1].seq + 1), count=queued.count - count, since=now)
    return _with(
        work,
        queued=left if left.count else None,
        handovers=[each.model_copy(update={"in_round": each.seq in seqs}) for each in work.handovers],
        round=Round(
            inputs=queued.model_copy(update={"count": count}),
            lease_seconds=lease_seconds,
            lease_until=now + timedelta(seconds=lease_seconds),
            after_seq=last_seq,
        ),
        rounds=work.rounds + 1,
        failed=None,
        paused=None,
    )


def require_unfinished(work: Work, number: int) -> None:
    if unfinished_round(work) is None or work.rounds != number:
        words = "That round has finished or been cancelled, or its input has been taken over. Stop working on it."
        raise Refusal("round_over", words, "round_id")


def resumed(work: Work, now: datetime) -> Work:
    """As if the paused round's lease had never run out."""
    assert work.paused
    pause, later = work.paused, work.queued
    if later and later.first_seq < pause.later_seq:
        later = Inputs(first_seq=pause.later_seq, count=later.count - pause.round.inputs.count, since=now)
    own = {each.seq for each in pause.handovers}
    running = _with(
        work,
        round=pause.round,
        queued=later if later and later.count else None,
        handovers=[*pause.handovers, *(each for each in work.handovers if each.seq not in own)],
        lapses=pause.lapses,
        failed=None,
        paused=None,
    )
    return extended(running, None, now)


def extended(work: Work, lease_seconds: int | None, now: datetime) -> Work:
    assert work.round
    seconds = lease_seconds or work.round.lease_seconds
    until = now + timedelta(seconds=seconds)
    return _with(work, round=work.round.model_copy(update={"lease_seconds": seconds, "lease_until": until}))


def finished(work: Work) -> Work:
    return _with(work, round=None, lapses=0, handovers=[each for each in work.handovers if not each.in_round])


def interrupted(work: Work) -> Work:
    """A paused round's input is back in the queue, and stays there."""
    return _with(work, paused=None) if work.paused else finished(work)


def failed(work: Work, now: datetime, resets_at: datetime | None = None) -> Work:
    """Input that came meanwhile starts the next round, so then nothing is stopped."""
    assert work.round
    ended = _with(finished(work), failed=work.round.inputs, failed_handovers=_in_round(work))
    return _with(ended, stopped_since=None if work.queued else now, resets_at=resets_at)


def _in_round(work: Work) -> list[int]:
    return [each.seq for each in (work.paused.handovers if work.paused else work.handovers) if each.in_round]


def dismissed(work: Work) -> Work:
    """A failure no longer asks for its person. Its input can still be retried."""
    work = _with(work, continues=False) if work.continues else work
    return _with(work, stopped_since=None, paused=None) if stoppage(work) == "failed" else work


def stalls_at(work: Work, online_until: list[datetime]) -> datetime | None:
    """When its queued input will have had no worker for too long, given until when each is known to be online."""
    if work.queued is None or work.round or work.stopped_since:
        return None
    return max([work.queued.since, *online_until]) + STALLS_AFTER


def stalled(work: Work, now: datetime) -> Work:
    return _with(work, stopped_since=now - STALLS_AFTER)


def can_retry(work: Work) -> bool:
    return work.failed is not None and not is_active(work)


def retried(work: Work, now: datetime) -> Work:
    assert work.failed
    queued = work.failed.model_copy(update={"since": now}) if work.failed.count else None
    handovers = [*(Handover(seq=seq, due_at=now) for seq in work.failed_handovers), *work.handovers]
    return _with(work, queued=queued, handovers=handovers, failed=None, cancelled=False, stopped_since=None)


def continuing(work: Work) -> Work:
    """It no longer needs its person."""
    return _with(work, continues=True, stopped_since=None)


def continues_at(work: Work) -> datetime | None:
    return work.resets_at + AFTER_A_RESET if work.continues and work.resets_at else None


def gives_up(work: Work) -> bool:
    """Whether a lapse now would be one too many."""
    return work.lapses >= limits.LAPSES


def cut_off(work: Work, last_seq: int, now: datetime, *, can_go_on: bool) -> Work:
    """The round's lease ran out, or its worker gave it back."""
    assert work.round
    pause = Pause(
        round=work.round,
        handovers=[each for each in work.handovers if each.in_round],
        lapses=work.lapses,
        later_seq=work.queued.first_seq if work.queued else last_seq + 1,
    )
    at = min(now, work.round.lease_until)
    again = _with(put_back(work), lapses=work.lapses + 1, cut_off_at=at, stopped_since=at)
    return _with(failed(work, now) if gives_up(work) else again, paused=pause if can_go_on else None)


def cancelled(work: Work) -> Work:
    emptied = _with(finished(work), queued=None, handovers=[], paused=None, stopped_since=None)
    inputs = put_back(work).queued or (work.round.inputs if work.round else None)
    return _with(emptied, cancelled=True, failed=inputs, failed_handovers=_in_round(work))


def put_back(work: Work) -> Work:
    if work.round is None:
        return work
    inputs = work.round.inputs
    queued = (_joined(inputs, work.queued) if work.queued else inputs) if inputs.count else work.queued
    handovers = [Handover(seq=each.seq, due_at=inputs.since) if each.in_round else each for each in work.handovers]
    return _with(work, round=None, queued=queued, handovers=handovers)


def _joined(earlier: Inputs, later: Inputs) -> Inputs:
    return earlier.model_copy(update={"count": earlier.count + later.count})


def _with(work: Work, **changes: Any) -> Work:
    """What is said of waiting input ends with that input's wait."""
    work = work.model_copy(update=changes)
    if work.round or not (work.queued or work.handovers):
        work.cut_off_at = None
    if work.round or not (work.queued or work.failed or work.cut_off_at):
        work.stopped_since = None
    if work.round is None:
        work.steering = []
    if work.failed is None:
        work.failed_handovers = []
    if not can_retry(work):
        work.resets_at = None
    work.continues &= work.resets_at is not None
    return work


def offer(head: Head) -> Offer | None:
    if (due_at := ready_at(head.work)) is None or head.work.assignee is None:
        return None
    return Offer(
        thread_id=head.thread_id,
        scope_id=head.scope_id,
        agent_id=head.work.assignee.id,
        due_at=due_at,
        is_queued=head.work.queued is not None and head.work.round is None,
    )


def lease(head: Head) -> Timer | None:
    """It watches a round for its worker's silence, queued input for the lack of a worker, and a limit for its end."""
    due_at = head.work.round.lease_until if head.work.round else stalls_at(head.work, []) or continues_at(head.work)
    return Timer(of=head.thread_id, reason="lease", due_at=due_at) if due_at else None
