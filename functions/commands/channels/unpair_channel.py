from threadbox.api.arguments import CommandArguments
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.channels import pairing
from threadbox.channels.channel_arguments import Channel


class UnpairChannel(CommandArguments):
    channel: Channel


@command("/api/channels/{channel}/unpair", who="people")
def unpair_channel(call: Call, args: UnpairChannel) -> Result:
    """End your pairing, and any code that you have not sent yet. Nothing more comes in or goes out over it."""
    pairing.unpair(call.tx, call.tx.expect(call.caller.person.key), args.channel)
    return Result()


handler = http_handler(unpair_channel)
