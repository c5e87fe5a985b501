"""Signing a browser in with a one-time link or code."""

from threadbox.access.tokens import authenticate
from threadbox.accounts.sign_in import SIGN_IN_LIFETIME, spend
from threadbox.api.credentials import Event, base_url, cookie_name, require_same_origin
from threadbox.api.http import Response, body_bytes, form_fields
from threadbox.common.errors import Refusal
from threadbox.store.transaction import transact
from web.rendering import html, redirect

_BROWSERS = {"Edg": "Edge", "Firefox": "Firefox", "Chrome": "Chrome", "Safari": "Safari"}
_SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "Mac": "Mac",
    "Windows": "Windows",
    "Linux": "Linux",
}


def confirm(event: Event) -> Response:
    """Spends nothing: chat apps and mail scanners open links before people do."""
    if not (code := _code(event.raw_query_string)):
        return html("sign_in.html")
    try:
        caller = transact(lambda tx: authenticate(tx, code, "link"))
    except Refusal as refusal:
        return _spent(refusal)
    return html("sign_in.html", code=code, person=caller.person)


def complete(event: Event) -> Response:
    require_same_origin(event, must_say_so=False)
    code = _code(body_bytes(event).decode("latin-1"))
    try:
        secret = transact(lambda tx: spend(tx, code, _browser(event.headers.get("user-agent", ""))))
    except Refusal as refusal:
        return _spent(refusal)
    secure = "; Secure" if event.headers.get("origin", base_url(event)).startswith("https:") else ""
    lifetime = int(SIGN_IN_LIFETIME.total_seconds())
    cookie = f"{cookie_name(event)}={secret}; Path=/; Max-Age={lifetime}; HttpOnly; SameSite=Lax{secure}"
    return redirect("/app") | {"cookies": [cookie]}


def _code(encoded: str) -> str:
    """From the link's query or from the form, into which people paste the whole link."""
    given = str(form_fields(encoded).get("code", "")).strip()
    return given.rpartition("code=")[2]


def _spent(refusal: Refusal) -> Response:
    if refusal.code != "unauthenticated":
        raise refusal
    return html("sign_in.html", status=refusal.status, spent=True)


def _browser(user_agent: str) -> str:
    browser = next((name for mark, name in _BROWSERS.items() if mark in user_agent), "A browser")
    return next((f"{browser} on {name}" for mark, name in _SYSTEMS.items() if mark in user_agent), browser)
