from typing import Annotated, get_args

from pydantic import AfterValidator, ConfigDict, Field

from threadbox.api.arguments import Arguments, CommandArguments, Name
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import ids, limits
from threadbox.common.errors import invalid
from threadbox.model.accounts import Device, SignalKind
from threadbox.model.subscriptions import PushAddress
from threadbox.notifications.device_views import DeviceView, Kinds, device_view
from threadbox.outside import destination_rules, network, push_contact, web_push

Base64 = Annotated[str, Field(max_length=200, pattern=r"^[A-Za-z0-9_+/-]+=*$")]


def _endpoint(url: str) -> str:
    if problem := network.url_problem(url, destination_rules.PUSH_SERVICES):
        raise ValueError(problem)
    return url


def _p256dh(key: str) -> str:
    if not web_push.is_public_key(web_push.decode(key)):
        raise ValueError("must be the browser's P-256 public key")
    return key


def _auth(secret: str) -> str:
    if len(web_push.decode(secret)) != 16:
        raise ValueError("must be the browser's secret of 16 bytes")
    return secret


class PushKeys(Arguments):
    p256dh: Annotated[Base64, AfterValidator(_p256dh)]
    auth: Annotated[Base64, AfterValidator(_auth)]


class PushSubscription(Arguments):
    # Browsers add fields of their own, such as expirationTime.
    model_config = ConfigDict(extra="ignore")

    endpoint: Annotated[str, Field(max_length=limits.LINK), AfterValidator(_endpoint)]
    keys: PushKeys


class RegisterDevice(CommandArguments):
    subscription: PushSubscription = Field(description="The browser's PushSubscription, as JSON.")
    label: Name | None = None
    kinds: Kinds | None = Field(default=None, description="Default: all.")
    previews: bool | None = Field(default=None, description="Show a post's first words. Default: true.")


class DeviceRegistered(DeviceView, Result):
    warning: str | None


@command("/api/devices", who="people")
def register_device(call: Call, args: RegisterDevice) -> DeviceRegistered:
    """Have a browser told of requests, mentions and finished work. Registering it again updates it."""
    person, given = call.tx.expect(call.caller.person.key), args.subscription
    device_id = f"d_{ids.digest(person.person_id, given.endpoint)[:16]}"
    blank = Device(
        label="A device", kinds=sorted(get_args(SignalKind)), previews=True, token_id="", created_at=call.now
    )
    chosen = args.model_dump(include={"label", "kinds", "previews"}, exclude_none=True)
    person.devices[device_id] = person.devices.get(device_id, blank).model_copy(
        update=chosen | {"token_id": call.caller.token_id}
    )
    if len(person.devices) > limits.DEVICES:
        raise invalid("subscription", f"a person has at most {limits.DEVICES} devices. Remove one first.")
    call.tx.put(person)
    address = PushAddress(person_id=person.person_id, device_id=device_id, endpoint=given.endpoint, **dict(given.keys))
    address.rev = call.tx.get_or(address).rev
    call.tx.put(address)
    view = device_view(call, person, device_id)
    return DeviceRegistered(**dict(view), warning=push_contact.warning(call.base_url))


handler = http_handler(register_device)
