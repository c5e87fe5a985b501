from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import WORDS, Arguments, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.common import limits
from threadbox.common.errors import Refusal
from threadbox.model.record import Value
from threadbox.threads.load import open_post, post_keys
from threadbox.threads.signals import current_signals


class ListSignals(Arguments):
    activity_ids: Annotated[list[Id], Field(max_length=limits.PAGE), WORDS] = Field(description="From pushes.")


class StandingSignals(Value):
    activity_ids: list[str]


@query("/api/signals", who="people")
def list_signals(call: Call, args: ListSignals) -> StandingSignals:
    """Which of these revisions still call for you. A device closes its alerts for the others."""

    def stands(activity_id: str) -> bool:
        post_id, _, number = activity_id.rpartition(".a")
        try:
            head, post = open_post(call, post_id)
            return current_signals.uncancelled(call.tx, head, post, int(number), call.caller.person) is not None
        except (Refusal, ValueError):
            return False

    call.tx.prefetch(*(key for each in args.activity_ids for key in post_keys(each.rpartition(".a")[0])))
    return StandingSignals(activity_ids=list(filter(stands, args.activity_ids)))
