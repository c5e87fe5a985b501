"""Routes everything that is not an operation or MCP."""

import json
from collections.abc import Callable
from functools import partial
from urllib.parse import unquote

from threadbox.access import permissions
from threadbox.api.credentials import authenticated_call
from threadbox.api.event import Event
from threadbox.api.http import Response, form_fields, json_body, lambda_handler, response, unexpected
from threadbox.api.route_syntax import route_pattern
from threadbox.common.errors import Refusal, no_such_address
from web import machine_login, openapi, sign_in, static_files
from web.compression import compressed
from web.oauth import consent, endpoints
from web.pages import (
    agents,
    attachment,
    changes,
    composer,
    conversation,
    inspection,
    panes,
    post,
    review,
    settings,
    thread,
)
from web.pages.visit import Visit
from web.rendering import html, redirect
from web.review import diagrams

PUBLIC: dict[str, Callable[..., Response]] = {
    "GET /": lambda event: redirect("/app"),
    "GET /health": lambda event: response(200, json.dumps({"status": "ok"})),
    "GET /openapi.json": lambda event: response(200, openapi.document()),
    "GET /static/{version}/{name}": static_files.serve,
    "GET /diagrams/{version}/{name}": diagrams.serve,
    "GET /sign-in": sign_in.confirm,
    "POST /sign-in": sign_in.complete,
    "POST /login": machine_login.begin,
    "POST /login/collect": machine_login.collect,
    "GET /.well-known/oauth-protected-resource": endpoints.resource_metadata,
    "GET /.well-known/oauth-protected-resource/mcp": endpoints.resource_metadata,
    "GET /.well-known/oauth-authorization-server": endpoints.server_metadata,
    "POST /oauth/register": endpoints.register,
    "POST /oauth/token": endpoints.token,
}
PAGES: dict[str, Callable[..., Response]] = {
    "GET /app": partial(panes.page, "inbox"),
    "GET /app/threads": partial(panes.page, "threads"),
    "GET /app/memory": partial(panes.page, "memory"),
    "GET /app/search": partial(panes.page, "search"),
    "GET /app/threads/{thread_id}": panes.page_with_thread,
    "GET /app/post/{post_id}": panes.page_with_post,
    "GET /app/post/{post_id}/alone": post.alone,
    "GET /app/post/{post_id}/history": post.history,
    "GET /app/files/{file_id}": post.file,
    "GET /app/agents": agents.page,
    "GET /app/settings": settings.page,
    "GET /app/inspections/{inspection_id}": inspection.topics,
    "GET /app/inspections/{inspection_id}/threads/{thread_id}": inspection.posts,
    "GET /app/fragments/list": panes.list_fragment,
    "GET /app/fragments/composer": composer.fragment,
    "GET /app/fragments/composer/options": composer.options,
    "GET /app/fragments/agents": agents.fragment,
    "GET /app/fragments/threads/{thread_id}": thread.fragment,
    "GET /app/fragments/threads/{thread_id}/details": thread.details,
    "GET /app/fragments/threads/{thread_id}/work": thread.work,
    "GET /app/fragments/threads/{thread_id}/options": conversation.options,
    "GET /app/fragments/threads/{thread_id}/rounds/{number}": conversation.steps,
    "GET /app/fragments/threads/{thread_id}/changes": changes.fragment,
    "GET /app/fragments/threads/{thread_id}/changes/state": changes.state,
    "GET /app/fragments/files/{file_id}": attachment.fragment,
    "GET /app/fragments/files/{file_id}/parts/{number}": attachment.part,
    "GET /app/fragments/posts/{post_id}/editor": post.editor,
    "POST /app/fragments/posts/{post_id}/preview": post.preview,
    "POST /app/fragments/review": review.fragment,
    "POST /app/fragments/qr-code": settings.qr_code,
}
CONSENT = ("GET /app/connect", "POST /app/connect")
_PATTERNS = {key: route_pattern(key) for key in [*PUBLIC, *PAGES, *CONSENT]}


def _route(event: Event) -> tuple[str, dict[str, str]]:
    method = "GET" if event.http_method == "HEAD" else event.http_method
    for key, pattern in _PATTERNS.items():
        if match := pattern.fullmatch(f"{method} {event.raw_path.rstrip('/') or '/'}"):
            return key, {name: unquote(value) for name, value in match.groupdict().items()}
    return "", {}


def _respond(event: Event) -> Response:
    key, parameters = _route(event)
    if key in PUBLIC:
        return PUBLIC[key](event, **parameters)
    if key in CONSENT:
        return consent.respond(event)
    if event.raw_path.startswith("/.well-known/"):
        # Clients probe these before they have a token, and take a 401 for a reason to start a login.
        raise no_such_address()
    call = authenticated_call(event)
    if key not in PAGES:
        raise no_such_address()
    permissions.require_may_call(call.caller, "people")
    return PAGES[key](Visit(call, form_fields(event.raw_query_string) | json_body(event)), **parameters)


def respond(event: Event) -> Response:
    try:
        return compressed(event, _respond(event))
    except Exception as error:
        if "text/html" not in event.headers.get("accept", ""):
            raise
        refusal = error if isinstance(error, Refusal) else unexpected()
        if refusal.code == "unauthenticated":
            return sign_in.ask(event)
        return html("refused.html", status=refusal.status, refusal=refusal)


handler = lambda_handler(respond)
