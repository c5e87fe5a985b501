from pydantic import Field

from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.api.setup_arguments import SetupArguments, setting_labels
from threadbox.channels import registry
from threadbox.channels.channel_arguments import Channel
from threadbox.channels.provider import Rejected
from threadbox.common.errors import Refusal, invalid
from threadbox.outside import network, setups


class SetChannel(SetupArguments):
    channel: Channel


class ChannelSet(Result):
    webhook_url: str = Field(description="Give this to the provider.")


@command(
    "/api/channels/{channel}",
    who="admins",
    afterwards=lambda call, args, _: setups.forget_replaced(call.tx, args.channel),
)
def set_channel(call: Call, args: SetChannel) -> ChannelSet:
    """Set a channel up, or change it. list_channels names each channel's settings. No result shows a secret."""
    before, kind = registry.configured(call.tx, args.channel), registry.kind_of(args.channel)
    settings = args.applied_to(before, kind)
    for name, shortest in kind.SHORTEST.items():
        if len(value := getattr(settings, name)) < shortest and value != getattr(before, name, None):
            problem = f"must have {shortest} characters or more, so that nobody can guess it."
            raise invalid(f"settings.{name}", problem, label=setting_labels(kind)[f"settings.{name}"])
    webhook_url = f"{call.base_url}/webhooks/{args.channel}"
    try:
        learned = settings.register(webhook_url)
    except (Rejected, network.Unreached, network.Unanswered) as error:
        raise Refusal("validation_error", f"Nothing was saved. {error}", "settings") from None
    setups.save(call.tx, args.channel, settings, learned)
    return ChannelSet(webhook_url=webhook_url)


handler = http_handler(set_channel)
