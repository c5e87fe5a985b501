"""API Gateway's part: check the host, pick the route, and build a version 2.0 event."""

import base64
import ipaddress
import time
import uuid
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from threadbox.api.route_syntax import route_pattern, vagueness
from threadbox.common.errors import Refusal
from threadbox_host.functions import Functions
from threadbox_host.messages import Request, Response
from threadbox_host.services.objects import PREFIX, Objects
from threadbox_host.template import DEFAULT_ROUTE, Route


class Gateway:
    def __init__(
        self,
        routes: list[Route],
        functions: Functions,
        objects: Objects,
        host_names: set[str],
        ill_health: Callable[[], Response | None],
    ) -> None:
        self._functions, self._objects, self._ill_health = functions, objects, ill_health
        self._host_names = {"localhost", *host_names}
        [self._default] = [route for route in routes if route.key == DEFAULT_ROUTE]
        ordered = sorted((route for route in routes if route != self._default), key=lambda route: vagueness(route.key))
        self._patterns = [(route_pattern(route.key), route) for route in ordered]

    def handle(self, request: Request) -> Response:
        headers: dict[str, str] = {}
        for name, value in request.headers:
            headers[name] = f"{headers[name]},{value}" if name in headers else value
        if not self._knows(headers.get("host", "")):
            message = "Threadbox does not know this Host. To be reached by that name, start it with --public-url."
            return Response.refusing(Refusal("forbidden", message))

        if request.path.startswith(f"{PREFIX}/"):
            return self._objects.answer_signed(request)
        if request.method in ("GET", "HEAD") and request.path.rstrip("/") == "/health" and (ill := self._ill_health()):
            return ill
        route, parameters = self._route(request)
        answer = self._functions.invoke(route.function, _event(request, headers, route, parameters))
        body = answer.get("body") or ""
        return Response(
            answer["statusCode"],
            [*answer.get("headers", {}).items(), *(("set-cookie", cookie) for cookie in answer.get("cookies", []))],
            base64.b64decode(body) if answer.get("isBase64Encoded") else body.encode(),
        )

    def _knows(self, host: str) -> bool:
        """A page elsewhere can point its own name at this machine. It cannot do that with an address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._host_names or bool(ipaddress.ip_address(name))
        except ValueError:
            return False

    def _route(self, request: Request) -> tuple[Route, dict[str, str]]:
        for pattern, route in self._patterns:
            if match := pattern.fullmatch(f"{request.method} {request.path}"):
                return route, {name: unquote(value) for name, value in match.groupdict().items()}
        return self._default, {}


def _event(request: Request, headers: dict[str, str], route: Route, parameters: dict[str, str]) -> dict[str, Any]:
    cookies = headers.pop("cookie", "")
    query = {name: ",".join(values) for name, values in parse_qs(request.query, keep_blank_values=True).items()}
    optional = {
        "cookies": [cookie.strip() for cookie in cookies.split(";") if cookie.strip()],
        "queryStringParameters": query,
        "pathParameters": parameters,
        "body": base64.b64encode(request.body).decode(),
    }
    return {
        "version": "2.0",
        "routeKey": route.key,
        "rawPath": request.path,
        "rawQueryString": request.query,
        "headers": headers,
        "requestContext": {
            "accountId": "000000000000",
            "apiId": "local",
            "domainName": headers["host"],
            "http": {
                "method": request.method,
                "path": request.path,
                "protocol": "HTTP/1.1",
                "sourceIp": "127.0.0.1",
                "userAgent": headers.get("user-agent", ""),
            },
            "requestId": str(uuid.uuid4()),
            "routeKey": route.key,
            "stage": "$default",
            "timeEpoch": int(time.time() * 1000),
        },
        "isBase64Encoded": bool(request.body),
        **{name: value for name, value in optional.items() if value},
    }
