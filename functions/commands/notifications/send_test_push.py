import secrets

from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.model.deliveries import Push
from threadbox.notifications.device_views import TestQueued
from threadbox.notifications.devices import open_device


class SendTestPush(CommandArguments):
    device_id: Id


@command("/api/devices/{device_id}/test", who="people")
def send_test_push(call: Call, args: SendTestPush) -> TestQueued:
    """Queue a test for a device, also in quiet hours. If it fails, list_devices gives the reason."""
    open_device(call, args.device_id)
    call.tx.put(
        Push(cause=secrets.token_hex(16), person_id=call.caller.id, device_id=args.device_id, not_before=call.now)
    )
    return TestQueued(paused=call.caller.person.locked)


handler = http_handler(send_test_push)
