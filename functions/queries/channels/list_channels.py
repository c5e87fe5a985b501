from datetime import datetime

from pydantic import Field

from threadbox.access import permissions
from threadbox.api import paging
from threadbox.api.arguments import PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.api.setup_arguments import SettingView, setting_views
from threadbox.channels import registry
from threadbox.model.record import Value
from threadbox.outside import setups
from threadbox.outside.setup_records import Setup


class PairingView(Value):
    label: str
    private_address: str | None = Field(description="Mail to it from anybody else is shown as from outside.")
    since: datetime


class ChannelView(Value):
    channel: str
    name: str
    symbol: str
    configured: bool
    pairing: PairingView | None
    awaits_code: bool = Field(description="You asked for a code, and it has not arrived.")
    webhook_url: str
    settings: list[SettingView] = Field(description="For admins only.")


def _view(call: Call, channel: str) -> ChannelView:
    kind, values = registry.kind_of(channel), setups.public_values(call.tx, channel)
    paired = call.caller.person.pairings.get(channel)
    return ChannelView(
        channel=channel,
        name=kind.SOURCE.name,
        symbol=kind.SOURCE.symbol,
        configured=values is not None,
        pairing=PairingView.model_validate(dict(paired)) if paired else None,
        awaits_code=channel in call.caller.person.pairing_codes,
        webhook_url=f"{call.base_url}/webhooks/{channel}",
        settings=setting_views(kind, values) if permissions.may_call(call.caller, "admins") else [],
    )


@query("/api/channels", who="people")
def list_channels(call: Call, args: PageArguments) -> Page[ChannelView]:
    """Every channel, whether it is set up, and your pairing with it."""
    call.tx.prefetch(*map(Setup.at, registry.CHANNELS))
    views = [_view(call, channel) for channel in registry.CHANNELS]
    return paging.sorted_page(views, lambda view: view.channel, args, call.room)
