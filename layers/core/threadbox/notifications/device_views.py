"""Devices as their person sees them."""

from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field

from threadbox.api.arguments import ONE_OR_LIST
from threadbox.api.call import Call
from threadbox.api.results import Result
from threadbox.model.accounts import Person, SignalKind
from threadbox.model.record import Value
from threadbox.model.subscriptions import PushAddress

Kinds = Annotated[list[SignalKind], Field(max_length=10), ONE_OR_LIST, AfterValidator(lambda kinds: sorted(set(kinds)))]


class DeviceView(Value):
    device_id: str
    label: str
    kinds: list[SignalKind]
    previews: bool
    current: bool = Field(description="It was registered with the credential of this request.")
    problem: str | None = Field(description="Why its latest push failed.")
    created_at: datetime


def device_view(call: Call, person: Person, device_id: str) -> DeviceView:
    device = person.devices[device_id]
    return DeviceView(
        device_id=device_id,
        label=device.label,
        kinds=device.kinds,
        previews=device.previews,
        current=device.token_id == call.caller.token_id,
        problem=call.tx.expect(PushAddress.at(person.person_id, device_id)).problem,
        created_at=device.created_at,
    )


class TestQueued(Result):
    paused: bool = Field(default=False, description="The account is locked, so it goes out only once that ends.")
