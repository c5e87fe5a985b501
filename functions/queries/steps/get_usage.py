from datetime import datetime

from pydantic import Field

from threadbox.api.arguments import Arguments, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.model.record import Value
from threadbox.threads.load import open_thread
from threadbox.threads.steps import round_logs
from threadbox.threads.steps.step_records import Usage

MOST_ROUNDS = 1_000


class GetUsage(Arguments):
    thread_id: Id


class RoundUsage(Value):
    number: int
    after_seq: int = Field(description="The thread's last post when it began.")
    started_at: datetime
    seconds: int
    steps: int
    allowed: int
    approvals: list[int] = Field(description="The seq of each post that one of its steps links to.")
    usage: Usage
    is_over: bool


class ThreadUsage(Usage):
    rounds: list[RoundUsage] = Field(description=f"The last {MOST_ROUNDS:,} that have reported anything, oldest first.")


@query("/api/threads/{thread_id}/usage", who="people")
def get_usage(call: Call, args: GetUsage) -> ThreadUsage:
    """The tokens and the cost of all of a thread's rounds and of each, and how full its agent's context is now."""
    head = open_thread(call, args.thread_id)
    logs = list(round_logs.between(head, 1, head.work.rounds))
    rounds = [
        RoundUsage(**log.model_dump(exclude={"thread_id", "batches"}), is_over=round_logs.is_over(head, log))
        for log in logs[-MOST_ROUNDS:]
    ]
    return ThreadUsage.model_construct(None, **dict(round_logs.total(logs)), rounds=rounds)
