"""Signing callbacks by the Standard Webhooks scheme."""

import base64
import hmac

from threadbox.common import clock
from threadbox.model.subscriptions import Subscription
from threadbox.outside import network
from threadbox.store import parameters


def secret_of(subscription_id: str) -> str:
    return f"whsec_{base64.b64encode(_key_of(subscription_id)).decode()}"


def send(subscription: Subscription, message_id: str, body: bytes) -> network.Reply:
    timestamp = str(int(clock.now().timestamp()))
    signed = f"{message_id}.{timestamp}.".encode() + body
    signature = base64.b64encode(hmac.digest(_key_of(subscription.subscription_id), signed, "sha256")).decode()
    headers = {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{signature}",
    }
    return network.request("POST", subscription.url, headers, body)


def _key_of(subscription_id: str) -> bytes:
    """Derived, so that the table holds no secret."""
    return hmac.digest(parameters.key("callbacks"), subscription_id.encode(), "sha256")
