from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.notifications.devices import open_device, retire


class RemoveDevice(CommandArguments):
    device_id: Id


@command("/api/devices/{device_id}/remove", who="people")
def remove_device(call: Call, args: RemoveDevice) -> Result:
    """End a device's pushes, pending ones too."""
    person, _ = open_device(call, args.device_id)
    retire(call.tx, person, args.device_id)
    return Result()


handler = http_handler(remove_device)
