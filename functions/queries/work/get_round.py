from pydantic import Field

from threadbox.access import permissions
from threadbox.api.arguments import Arguments, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.common import ids
from threadbox.model.record import Value
from threadbox.model.work import AgentOptions
from threadbox.threads.conversations import conversations
from threadbox.threads.work import rounds


class GetRound(Arguments):
    round_id: Id
    with_origin: bool = False


class RoundNow(Value):
    is_running: bool
    agent_options: AgentOptions
    mode_version: int = Field(description="It moves on whenever a mode is chosen, even the same one again.")
    steering: list[str] = Field(description="The posts that wait for take_input.")
    began_as: str | None = Field(
        default=None, description="With with_origin: the id of the conversation in a terminal that began the thread."
    )


@query("/api/work/{round_id}", who="agents")
def get_round(call: Call, args: GetRound) -> RoundNow:
    """What your person wants of a round of yours now. Ask again whenever its thread changes."""
    head, number = rounds.find_round(call, args.round_id)
    work, is_its_own = head.work, permissions.is_assignee(call.caller, head)
    origin = conversations.in_a_terminal(call, head) if args.with_origin and is_its_own else None
    is_running = is_its_own and work.round is not None and work.rounds == number
    return RoundNow(
        is_running=is_running,
        agent_options=work.options,
        mode_version=work.mode_version,
        steering=[ids.post_id(head.thread_id, seq) for seq in work.steering if is_running],
        began_as=origin.clients_id if origin else None,
    )
