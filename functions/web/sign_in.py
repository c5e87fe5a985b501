"""Signing a browser in with a one-time link or code."""

from threadbox.access.tokens import authenticate, person_named_by
from threadbox.accounts.sign_in import SIGN_IN_LIFETIME, has_other_devices, spend
from threadbox.api.credentials import base_url, cookie_name, require_same_origin, sign_in_cookie
from threadbox.api.event import Event
from threadbox.api.http import Response, body_bytes, form_fields
from threadbox.common.errors import Refusal
from threadbox.model.accounts import Person
from threadbox.store.transaction import Transaction, transact
from threadbox.threads import notices
from web import destination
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


def ask(event: Event) -> Response:
    """In place of a page that needs a sign-in."""
    going_to = destination.asked_for(event)
    # A cookie that no longer works was signed out, here or from another device. One that has expired is not sent.
    cookie = None if "authorization" in event.headers else sign_in_cookie(event)
    signed_out = cookie and transact(lambda tx: person_named_by(tx, cookie))
    page = html("sign_in.html", status=401, going_to=going_to, signed_out=signed_out)
    return page | {"cookies": [destination.cookie(event, going_to)]} if going_to else page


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
    form = body_bytes(event).decode("latin-1")
    code, remembered = _code(form), destination.remembered(event)
    going_to = destination.checked(form_fields(form).get("next")) or remembered
    try:
        secret = transact(lambda tx: _sign_in(tx, code, _browser(event.headers.get("user-agent", ""))))
    except Refusal as refusal:
        return _spent(refusal, going_to)
    secure = "; Secure" if event.headers.get("origin", base_url(event)).startswith("https:") else ""
    lifetime = int(SIGN_IN_LIFETIME.total_seconds())
    cookie = f"{cookie_name(event)}={secret}; Path=/; Max-Age={lifetime}; HttpOnly; SameSite=Lax{secure}"
    return redirect(going_to or "/app") | {
        "cookies": [cookie, *([destination.cookie(event, "")] if remembered else [])]
    }


def _sign_in(tx: Transaction, code: str, browser: str) -> str:
    issued = spend(tx, code, browser)
    if has_other_devices(tx, person := tx.expect(Person.at(issued.record.person_id))):
        notices.new_sign_in(tx, person, browser)
    return issued.secret


def _code(encoded: str) -> str:
    """From the link's query or from the form, into which people paste the whole link."""
    given = str(form_fields(encoded).get("code", "")).strip()
    return given.rpartition("code=")[2]


def _spent(refusal: Refusal, going_to: str = "") -> Response:
    if refusal.code != "unauthenticated":
        raise refusal
    return html("sign_in.html", status=refusal.status, spent=True, going_to=going_to)


def _browser(user_agent: str) -> str:
    browser = next((name for mark, name in _BROWSERS.items() if mark in user_agent), "A browser")
    return next((f"{browser} on {name}" for mark, name in _SYSTEMS.items() if mark in user_agent), browser)
