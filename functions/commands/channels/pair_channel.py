from datetime import datetime

from pydantic import Field

from threadbox.api.arguments import CommandArguments
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import SecretResult
from threadbox.channels import pairing, registry
from threadbox.channels.channel_arguments import Channel
from threadbox.common.errors import Refusal, invalid
from threadbox.outside import setups
from threadbox.outside.setup_records import Setup


class PairChannel(CommandArguments):
    channel: Channel
    every_request: bool = Field(default=False, description="Once paired, send every request there with no delay.")
    keep_code: bool = Field(default=False, description="Make no new code: only change every_request for your last one.")


class PairingStarted(SecretResult):
    SECRET = "code"
    HOW_TO_REPLACE = "Call pair_channel with a new request_id for another."

    code: str | None
    link_start: str | None = Field(default=None, description="With the code after it, a link that pairs.")
    how: str
    expires_at: datetime


@command("/api/channels/{channel}/pair", who="people")
def pair_channel(call: Call, args: PairChannel) -> PairingStarted:
    """Get a code to send from your account on a channel. It works once, within ten minutes."""
    if (values := setups.public_values(call.tx, args.channel)) is None:
        raise invalid("channel", "that channel is not set up. Ask an admin to set it up in Settings.")
    kind, values = registry.kind_of(args.channel), values | call.tx.expect(Setup.at(args.channel)).learned
    person = call.tx.expect(call.caller.person.key)
    if not args.keep_code:
        code = pairing.new_pairing_code(call.tx, person, args.channel, every_request=args.every_request)
        expires_at = call.now + pairing.CODE_LIFETIME
    elif awaited := pairing.awaited_code(call.tx, person, args.channel):
        awaited.every_request = args.every_request
        call.tx.put(awaited)
        code, expires_at = None, awaited.expires_at
    else:
        raise Refusal("validation_error", "That code has arrived or expired. Choose what is sent to you in Settings.")
    return PairingStarted(
        code=code, link_start=kind.pairing_link(values), how=kind.how_to_pair(values), expires_at=expires_at
    )


handler = http_handler(pair_channel)
