from threadbox.api.arguments import CommandArguments
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.channels.channel_arguments import Channel
from threadbox.outside import setups


class RemoveChannel(CommandArguments):
    channel: Channel


@command(
    "/api/channels/{channel}/remove",
    who="admins",
    afterwards=lambda call, args, _: setups.forget_replaced(call.tx, args.channel),
)
def remove_channel(call: Call, args: RemoveChannel) -> Result:
    """Turn a channel off and delete its secrets. Its threads stay, and so do its pairings, for a later set-up."""
    setups.save(call.tx, args.channel, None)
    return Result()


handler = http_handler(remove_channel)
