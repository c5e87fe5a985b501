"""From an HTTP request to its caller: the bearer token or the app's cookie, and the same-origin check."""

import os
from functools import partial
from urllib.parse import urlsplit

from threadbox.access.tokens import authenticate
from threadbox.api.call import Call
from threadbox.api.event import Event
from threadbox.common.errors import Refusal
from threadbox.model.accounts import TokenKind
from threadbox.model.deployment import Deployment
from threadbox.store.transaction import Transaction, transact

ANSWER_WITHIN_SECONDS = 27
"""API Gateway gives up 30 seconds after a request reaches it, and a cold start comes out of those."""
LAST_LOOK_SECONDS = 1


def base_url(event: Event) -> str:
    # The template cannot pass the API's address to the functions that the API refers to: that would be a cycle.
    return os.environ.get("THREADBOX_PUBLIC_URL") or f"https://{event.domain_name}"


def cookie_name(event: Event) -> str:
    # Browsers share cookies between ports, and two local servers must not sign each other out.
    port = urlsplit(base_url(event)).port
    return f"threadbox_{port}" if port else "threadbox"


def sign_in_cookie(event: Event) -> str | None:
    return dict(cookie.strip().partition("=")[::2] for cookie in event.cookies).get(cookie_name(event))


def is_from_a_browser(event: Event) -> bool:
    """One whose cookie has expired sends none, and is known by a header that only browsers add."""
    has_a_token = event.headers.get("authorization", "").strip().lower().startswith("bearer")
    return not has_a_token and bool(sign_in_cookie(event) or "sec-fetch-site" in event.headers)


def require_same_origin(event: Event, *, must_say_so: bool) -> None:
    """A page on another site gets nothing. A browser's write must also show where it comes from."""
    origin = event.headers.get("origin")
    if origin is None:
        same = not must_say_so or event.headers.get("sec-fetch-site") == "same-origin"
    else:
        host = event.headers.get("host", "")
        same = origin.lower() in {base_url(event).lower(), f"http://{host}".lower(), f"https://{host}".lower()}
    if not same:
        raise Refusal(
            "forbidden", "This request does not come from Threadbox's own pages.", advice="Scripts use a bearer token."
        )


def authenticated_call(event: Event, *, at_mcp: bool = False) -> Call:
    """A connected app's token was issued for /mcp, and works nowhere else."""
    scheme, _, bearer = event.headers.get("authorization", "").strip().partition(" ")
    cookie = sign_in_cookie(event) if not at_mcp else None

    if scheme.lower() == "bearer":
        # A hosted client may name its own origin. A page that rebinds a name has no token to send.
        if not at_mcp:
            require_same_origin(event, must_say_so=False)
        return transact(partial(_call, event, bearer.strip(), ("api", "oauth") if at_mcp else ("api", "machine")))
    if cookie:
        require_same_origin(event, must_say_so=event.http_method != "GET")
        return transact(partial(_call, event, cookie, ("browser",)))
    raise Refusal("unauthenticated", "Sign in first.", advice="A program sends the header Authorization: Bearer TOKEN.")


def _call(event: Event, secret: str, kinds: tuple[TokenKind, ...], tx: Transaction) -> Call:
    answer_by = event.arrived_at + ANSWER_WITHIN_SECONDS
    caller = authenticate(tx, secret, *kinds)
    if caller.token_expires_at:
        # A wait ends while its token is good. The next call then gets the 401 that makes a client refresh.
        answer_by = min(answer_by, caller.token_expires_at.timestamp() - LAST_LOOK_SECONDS)
    return Call(caller, base_url(event), tx.get(Deployment.at()) if caller.person.in_import else None, answer_by)
