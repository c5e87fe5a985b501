"""/webhooks/CHANNEL."""

from threadbox.api.event import Event
from threadbox.api.http import Response, body_bytes, form_fields, lambda_handler, response
from threadbox.channels import registry
from threadbox.channels.inbound.new_address import tell_admins
from threadbox.channels.inbound.receive import receive_update
from threadbox.channels.provider import Rejected
from threadbox.channels.webhook import Webhook
from threadbox.common import limits
from threadbox.common.errors import Refusal, not_found
from threadbox.outside import network
from threadbox.store.transaction import transact


def respond(event: Event) -> Response:
    channel = event.path_parameters["channel"]
    if (provider := transact(lambda tx: registry.configured(tx, channel))) is None:
        raise not_found("channel set up", words="That channel is not set up.")
    body = body_bytes(event, limits.WEBHOOK_BYTES)
    webhook = Webhook(event.http_method, event.headers, form_fields(event.raw_query_string), body)
    try:
        if (handshake := provider.verify(webhook)) is not None:
            return response(200, handshake, "text/plain")
        if address := provider.new_address(webhook):
            transact(lambda tx: tell_admins(tx, provider.SOURCE, address))
        receive_update(provider, webhook)
    except (Rejected, network.Unreached, network.Unanswered) as error:
        raise Refusal("busy", f"Nothing was stored. {error}") from None
    # Slack would show any body to whoever typed a command.
    return response(200, "", "text/plain") if provider.IS_A_BOT else response(200, "{}")


handler = lambda_handler(respond)
