from threadbox.api.arguments import CommandArguments, Id, Name
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.notifications.device_views import DeviceView, Kinds, device_view
from threadbox.notifications.devices import open_device


class UpdateDevice(CommandArguments):
    device_id: Id
    label: Name | None = None
    kinds: Kinds | None = None
    previews: bool | None = None


class DeviceUpdated(DeviceView, Result):
    pass


@command("/api/devices/{device_id}", who="people")
def update_device(call: Call, args: UpdateDevice) -> DeviceUpdated:
    """Change what a device is told."""
    person, device = open_device(call, args.device_id)
    chosen = args.model_dump(include={"label", "kinds", "previews"}, exclude_none=True)
    person.devices[args.device_id] = device.model_copy(update=chosen)
    call.tx.put(person)
    return DeviceUpdated(**dict(device_view(call, person, args.device_id)))


handler = http_handler(update_device)
