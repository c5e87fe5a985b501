"""One function for every quick query, so that it stays warm. Long waits have a function of their own.

The template gives it one route for all of them, so it picks the query as API Gateway would.
"""

from typing import Any
from urllib.parse import unquote

from aws_lambda_powertools.utilities.typing import LambdaContext

from registry import operations_in
from threadbox.api.credentials import authenticated_call
from threadbox.api.event import Event
from threadbox.api.http import Response, http_handler, lambda_handler
from threadbox.api.route_syntax import route_pattern, vagueness
from threadbox.common.errors import no_such_address

_QUERIES = sorted(operations_in("queries").values(), key=lambda query: vagueness(query.route))
_PATTERNS = {query.route: route_pattern(query.route) for query in _QUERIES}
_answer = http_handler(*_QUERIES)


@lambda_handler
def _refuse(event: Event) -> Response:
    authenticated_call(event)
    raise no_such_address()


def handler(event: dict[str, Any], context: LambdaContext) -> Response:
    for route, pattern in _PATTERNS.items():
        if match := pattern.fullmatch(f"GET {event['rawPath']}"):
            parameters = {name: unquote(value) for name, value in match.groupdict().items()}
            return _answer(event | {"routeKey": route, "pathParameters": parameters}, context)
    return _refuse(event, context)
