from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.notifications.subscribers import end_subscription, open_subscription


class Unsubscribe(CommandArguments):
    subscription_id: Id


@command("/api/subscriptions/{subscription_id}/remove")
def unsubscribe(call: Call, args: Unsubscribe) -> Result:
    """End a subscription and its pending callbacks. A person can end their agents' too."""
    end_subscription(call.tx, open_subscription(call, args.subscription_id))
    return Result()


handler = http_handler(unsubscribe)
