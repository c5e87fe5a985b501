from pydantic import Field

from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.threads.load import open_post
from threadbox.threads.work import rounds, steering


class TakeInput(CommandArguments):
    round_id: Id
    post_id: Id = Field(description="One of get_round's steering.")


class InputTaken(Result):
    taken: bool = Field(description="False if it has been withdrawn, or taken before.")


@command("/api/work/{round_id}/take", who="agents", during_moves=True)
def take_input(call: Call, args: TakeInput) -> InputTaken:
    """Add a post that was sent with steer to your running round, so that no later round gets it."""
    head, (its_head, post) = rounds.open_round(call, args.round_id), open_post(call, args.post_id)
    return InputTaken(taken=its_head.thread_id == head.thread_id and steering.take(call.tx, head, post))


handler = http_handler(take_input)
