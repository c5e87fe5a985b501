"""POST /mcp: stateless, for both protocol eras, on the official SDK."""

import asyncio
import json
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

from mangum import Mangum
from mcp.server.transport_security import TransportSecuritySettings

from mcp_server.result_size import ROOM
from mcp_server.server import server_for
from registry import all_operations
from threadbox.api.credentials import authenticated_call, base_url
from threadbox.api.event import Event
from threadbox.api.http import Response, body_bytes, form_fields, lambda_handler, refused, response
from threadbox.api.operation import Tool
from threadbox.common.errors import Refusal, invalid
from threadbox.common.unicode import well_formed
from threadbox.oauth import metadata

TOOL_SETS: dict[str, Tool] = {"": "full", "all": "full", "inbox": "inbox"}


def respond(event: Event) -> Response:
    try:
        call = replace(authenticated_call(event, at_mcp=True), room=ROOM)
    except Refusal as refusal:
        answer = refused(refusal)
        if refusal.code == "unauthenticated":
            answer["headers"]["www-authenticate"] = metadata.challenge(
                base_url(event), had_a_token="authorization" in event.headers
            )
        return answer
    if event.http_method != "POST":
        return response(405, "", allow="POST")
    if (tool_set := TOOL_SETS.get(str(form_fields(event.raw_query_string).get("tools", "")))) is None:
        raise invalid("tools", "must be inbox, or left out for all tools.")
    body, exact_arguments = _parseable(body_bytes(event))

    # The SDK's app runs only once, and building it per request also keeps callers apart.
    app = server_for(call, tool_set, exact_arguments).streamable_http_app(
        streamable_http_path=event.raw_path,
        stateless_http=True,
        json_response=True,
        # The gateway has checked Host, and only a bearer token gets here, which no other site has.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    with asyncio.Runner():
        return Mangum(app, lifespan="on")(event.raw_event | {"body": body, "isBase64Encoded": False}, cast("Any", None))


def _parseable(body: bytes) -> tuple[bytes, dict[str, Any] | None]:
    """The SDK answers a lone surrogate with a bare parse error, which tells a model nothing.

    So it gets a copy without them, and the tool gets the exact arguments and names the one at fault.
    """
    with suppress(ValueError, RecursionError, LookupError, TypeError):
        message = json.loads(body)
        try:
            json.dumps(message, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            return well_formed(json.dumps(message, ensure_ascii=False)).encode(), dict(message["params"]["arguments"])
    return body, None


# Now, because Lambda gives a function more processor while it initialises.
all_operations()
handler = lambda_handler(respond)
