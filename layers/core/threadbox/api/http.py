"""The HTTP door: an API Gateway event in, an operation's result or refusal out.

API Gateway has already routed the request, so no resolver is needed, and no request is kept in a global.
"""

import base64
import json
import sys
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qs

from aws_lambda_powertools.utilities.typing import LambdaContext

from threadbox.api.credentials import authenticated_call, is_from_a_browser
from threadbox.api.event import Event
from threadbox.api.operation import Operation
from threadbox.common import limits
from threadbox.common.errors import SAME_REQUEST_ID, Refusal, for_full_disk, invalid
from threadbox.common.logs import logger

Response = dict[str, Any]
Handler = Callable[[dict[str, Any], LambdaContext], Response]

_ALWAYS = {
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
}
_WITH_STATUS = {401: {"www-authenticate": 'Bearer realm="threadbox"'}}


def response(status: int, body: str, media_type: str = "application/json", **headers: str) -> Response:
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    all_headers = {"content-type": media_type, **_ALWAYS, **_WITH_STATUS.get(status, {}), **named}
    return {"statusCode": status, "headers": all_headers, "body": body}


def refused(refusal: Refusal, *, for_a_person: bool = False) -> Response:
    waiting = {"retry_after": str(refusal.retry_after)} if refusal.status in (429, 503) else {}
    return response(refusal.status, json.dumps(refusal.as_json(for_a_person=for_a_person)), **waiting)


def unexpected() -> Refusal:
    """Log the exception being handled, and say no more to the caller than what to do."""
    logger.exception("Unexpected error")
    failed = Refusal("internal_error", "Threadbox failed. It is safe to try again.", advice=SAME_REQUEST_ID)
    return for_full_disk(sys.exception()) or failed


def lambda_handler(respond: Callable[[Event], Response]) -> Handler:
    """The one place where errors become responses, and where requests are logged."""

    def handler(raw_event: dict[str, Any], context: LambdaContext) -> Response:
        event, started = Event.of(raw_event), time.monotonic()
        try:
            answer = respond(event)
        except Exception as error:
            refusal = error if isinstance(error, Refusal) else unexpected()
            answer = refused(refusal, for_a_person=is_from_a_browser(event))
        # The route's pattern and not the path, whose thread id starts with somebody's words.
        logger.info(
            "Request",
            route=event.route_key,
            status=answer["statusCode"],
            milliseconds=round((time.monotonic() - started) * 1000),
            aws_request_id=context.aws_request_id,
        )
        return answer

    return handler


def http_handler(*operations: Operation[Any]) -> Handler:
    by_route = {operation.route: operation for operation in operations}

    def respond(event: Event) -> Response:
        call = authenticated_call(event)
        result = by_route[event.route_key](call, _arguments(event))
        return response(200, result.model_dump_json(by_alias=True))

    return lambda_handler(respond)


def body_bytes(event: Event, most: int = limits.REQUEST_BYTES) -> bytes:
    given = event.raw_event.get("body") or ""
    body = base64.b64decode(given) if event.raw_event.get("isBase64Encoded") else given.encode()
    if len(body) > most:
        raise Refusal("too_large", f"A request is at most {most:,} bytes. Send less at once.", "body")
    return body


def form_fields(encoded: str) -> dict[str, Any]:
    """A query string or a form. Bytes that are not UTF-8 are kept as surrogates, for validation to refuse."""
    fields = parse_qs(encoded, keep_blank_values=True, errors="surrogateescape")
    return {name: values[0] if len(values) == 1 else values for name, values in fields.items()}


def _arguments(event: Event) -> dict[str, Any]:
    sources = [event.path_parameters, form_fields(event.raw_query_string)]
    if event.http_method == "POST":
        sources += [json_body(event), {"request_id": event.headers.get("idempotency-key")}]
    arguments: dict[str, Any] = {}
    for source in sources:
        for name, value in source.items():
            if arguments.get(name) in (None, ""):
                arguments[name] = value
            elif value not in (None, "", arguments[name]):
                raise invalid(name, "cannot be given twice, with different values. Give it once.")
    return arguments


def json_body(event: Event) -> dict[str, Any]:
    try:
        body = json.loads(body_bytes(event).strip() or b"{}")
    except (ValueError, RecursionError) as error:
        raise invalid(
            "body", "the request cannot be read.", advice=f"It is not valid JSON in UTF-8 ({error})."
        ) from None
    if not isinstance(body, dict):
        raise invalid("body", "the request cannot be read.", advice="It must be a JSON object of arguments.")
    return body
