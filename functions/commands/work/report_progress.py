from datetime import timedelta
from typing import Annotated, Literal

from pydantic import Field

from threadbox.api.arguments import LIST, Arguments, CommandArguments, Count, Id, Name
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import ids, limits
from threadbox.model.head import Head
from threadbox.sockets import nudges
from threadbox.threads.load import open_thread
from threadbox.threads.options.option_records import OptionsInUse
from threadbox.threads.steps.step_records import RoundLog, RoundStep, StepBatch, Usage
from threadbox.threads.work import rounds
from threadbox.threads.work.worker_records import Progress, Step

Words = Annotated[str, Field(max_length=limits.STEP)]


class StepArguments(Arguments):
    text: Words
    status: Literal["pending", "in_progress", "completed"] = "pending"


class ReportProgress(CommandArguments):
    round_id: Id
    doing: Words = ""
    checklist: Annotated[list[StepArguments], Field(max_length=limits.STEPS), LIST] = []
    open_with: Annotated[str, Field(max_length=limits.LINK)] = Field(
        default="", description="The command that opens the conversation in a terminal. Only your person sees it."
    )
    machine: Name | None = Field(default=None, description="Where that command works.")
    steps: Annotated[list[RoundStep], Field(max_length=limits.STEPS), LIST] = Field(
        default=[], description="Those that are new or have changed. The others stay."
    )
    allowed: Count = Field(default=0, description="How many of all its steps its person has allowed.")
    seconds: Count = Field(default=0, description="For how long the round has run.")
    usage: Usage | None = Field(default=None, description="Of the round so far.")
    in_use: OptionsInUse | None = None
    mode_version: Count = Field(default=0, description="From get_round: the last that in_use follows from.")


class ProgressReported(Result):
    thread_id: str


def _tell_tabs(call: Call, args: ReportProgress, result: ProgressReported) -> None:
    nudges.nudge_people(open_thread(call, result.thread_id))


@command("/api/work/{round_id}/progress", who="agents", keeps_receipt=False, during_moves=True, afterwards=_tell_tabs)
def report_progress(call: Call, args: ReportProgress) -> ProgressReported:
    """Replace what a round shows of itself while it runs, and add to its steps. It makes no post and no push."""
    head = rounds.open_round(call, args.round_id)
    blank_log = RoundLog(thread_id=head.thread_id, number=head.work.rounds, started_at=call.now)
    call.tx.prefetch(blank_log.key, (blank := Progress(thread_id=head.thread_id)).key)
    _replace(call, head, call.tx.get_or(blank), args)
    if args.steps or args.usage:
        _add_to(call, head, call.tx.get_or(blank_log), args)
    return ProgressReported(thread_id=head.thread_id)


def _replace(call: Call, head: Head, progress: Progress, args: ReportProgress) -> None:
    before = progress.model_copy()
    progress.person_id, progress.round, progress.doing = call.caller.person.person_id, head.work.rounds, args.doing
    progress.checklist = [Step(text=each.text, status=each.status) for each in args.checklist]
    if args.open_with:
        progress.open_with, progress.machine = args.open_with, args.machine or ""
    if args.in_use:
        progress.agent_id, progress.in_use, progress.mode_version = call.caller.id, args.in_use, args.mode_version
    if progress != before:
        call.tx.put(progress)


def _add_to(call: Call, head: Head, log: RoundLog, args: ReportProgress) -> None:
    assert head.work.round
    if not log.rev:
        log.after_seq, log.started_at = head.work.round.after_seq or 0, call.now - timedelta(seconds=args.seconds)
    log.seconds, log.allowed, log.usage = args.seconds, args.allowed, args.usage or log.usage
    if args.steps:
        log.batches, log.steps = log.batches + 1, max(log.steps, *(each.number for each in args.steps))
        linked = filter(None, (ids.parse_post_id(each.approval or "") for each in args.steps))
        log.approvals = sorted({*log.approvals, *(seq for _, seq in linked)})[: limits.ROUND_STEPS]
        call.tx.overwrite(StepBatch(thread_id=log.thread_id, round=log.number, number=log.batches, steps=args.steps))
    call.tx.put(log)


handler = http_handler(report_progress)
