"""Answering the AWS SDK inside this process. An open port would be an unguarded door to all the data."""

import io
import json
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from botocore import handlers
from botocore.awsrequest import AWSPreparedRequest, AWSResponse
from urllib3 import HTTPResponse

from threadbox_host.messages import Request, Response

Service = Callable[[Request], Response]

Reply = tuple[int, dict[str, str], bytes]
Answerer = Callable[[str, bytes], Reply]

_services: dict[str, Service] = {}
_answerers: dict[str, Answerer] = {}


def answer_with(name: str, service: Service) -> None:
    """Every client made from now on sends its requests here. The latest service of a name replaces earlier ones."""
    if name not in _services:
        handlers.BUILTIN_HANDLERS.append((f"before-send.{name}", partial(_before_send, name)))
    _services[name] = service


def answer_json_with(name: str, answerer: Answerer) -> None:
    """The same for a service whose replies are plain JSON. It answers before the SDK signs and parses, which would
    take longer than the engine does."""
    if name not in _answerers:
        handlers.BUILTIN_HANDLERS.append((f"before-call.{name}", partial(_before_call, name)))
    _answerers[name] = answerer


def _before_call(name: str, model: Any, params: dict[str, Any], **_: Any) -> tuple[AWSResponse, dict[str, Any]]:
    status, headers, body = _answerers[name](model.name, params["body"])
    parsed = json.loads(body) | {"ResponseMetadata": {"HTTPStatusCode": status}}
    if status != 200:
        parsed["Error"] = {"Code": parsed["__type"].rpartition("#")[2], "Message": parsed.get("message", "")}
    return AWSResponse(params["url"], status, headers, None), parsed


def _before_send(name: str, request: AWSPreparedRequest, **_: Any) -> AWSResponse:
    url, body = urlsplit(request.url), request.body.read() if hasattr(request.body, "read") else request.body or b""
    headers = [
        (key.lower(), value.decode() if isinstance(value, bytes) else value) for key, value in request.headers.items()
    ]
    answer = _services[name](Request(request.method, url.path, url.query, headers, body))
    raw = HTTPResponse(io.BytesIO(answer.body), preload_content=False)
    return AWSResponse(request.url, answer.status, dict(answer.headers), raw)
