from datetime import datetime

from pydantic import Field

from threadbox.api.arguments import NOT_FOR_MODELS, CommandArguments, Id, LeaseSeconds
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.threads.work import assignment, queue_rules, rounds


class ExtendWork(CommandArguments):
    round_id: Id
    lease_seconds: LeaseSeconds | None = Field(default=None, description="From now. Default: as long as before.")
    give_back: bool = Field(
        default=False, description="You have stopped: queue its input again now.", json_schema_extra=NOT_FOR_MODELS
    )


class WorkExtended(Result):
    round_id: str
    lease_until: datetime | None


@command("/api/work/{round_id}/extend", who="agents", tool="full", during_moves=True)
def extend_work(call: Call, args: ExtendWork) -> WorkExtended:
    """Renew a round's lease. round_over means that it was cancelled or taken over: stop working."""
    head = rounds.open_round(call, args.round_id)
    if args.give_back:
        rounds.cut_off(call.tx, head, can_go_on=False)
        return WorkExtended(round_id=args.round_id, lease_until=None)
    assignment.set_work(call.tx, head, queue_rules.extended(head.work, args.lease_seconds, call.now))
    return WorkExtended(round_id=args.round_id, lease_until=queue_rules.ready_at(head.work))


handler = http_handler(extend_work)
