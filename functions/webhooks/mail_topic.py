"""The stack's own mail topic. Only SNS may invoke this function, so there is no signature to check."""

import json
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from threadbox.channels import registry
from threadbox.channels.inbound.receive import receive
from threadbox.channels.webhook import Webhook
from threadbox.store.transaction import transact


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, int]:
    provider = transact(lambda tx: registry.configured(tx, "mail"))
    webhooks = [Webhook("POST", {}, {}, json.dumps(record["Sns"]).encode()) for record in event["Records"]]
    return {"received": sum(receive(provider, provider.parse(each)) for each in webhooks) if provider else 0}
