import secrets

from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.common.errors import invalid
from threadbox.model.deliveries import Callback
from threadbox.notifications.device_views import TestQueued
from threadbox.notifications.subscribers import open_subscription


class SendTestCallback(CommandArguments):
    subscription_id: Id


@command("/api/subscriptions/{subscription_id}/test")
def send_test_callback(call: Call, args: SendTestCallback) -> TestQueued:
    """Queue a signed callback of the type "test"."""
    subscription = open_subscription(call, args.subscription_id)
    if subscription.disabled:
        raise invalid("subscription_id", "that subscription is disabled. Unsubscribe, and subscribe again.")
    callback = Callback(
        cause=secrets.token_hex(16),
        person_id=subscription.person_id,
        subscription_id=subscription.subscription_id,
        not_before=call.now,
    )
    call.tx.put(callback)
    return TestQueued(paused=call.caller.person.locked)


handler = http_handler(send_test_callback)
