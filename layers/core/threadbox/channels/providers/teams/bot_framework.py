"""Bot Framework's tokens: checking the one that comes with an activity, and getting ours."""

from collections.abc import Mapping
from datetime import timedelta
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

import jwt

from threadbox.channels import provider_requests
from threadbox.channels.provider import Throttled
from threadbox.channels.webhook import forged
from threadbox.common import clock
from threadbox.outside import network

ISSUER = "https://api.botframework.com"
KEY_HOSTS = ("login.botframework.com",)
LOGIN_HOSTS = ("login.microsoftonline.com",)
SKEW = timedelta(minutes=5)
KEYS_KEPT_FOR = timedelta(days=1)
NEW_KEYS_SOUGHT_EVERY = timedelta(minutes=5)
"""So that made-up key ids cannot make us fetch for every request."""
TOKEN_KEPT_FOR = timedelta(minutes=30)
"""It is valid for an hour."""


def check_token(token: str, activity: Mapping[str, Any], app_id: str, openid_url: str) -> None:
    try:
        key_id = str(jwt.get_unverified_header(token).get("kid"))
        key = _keys(openid_url, _period(KEYS_KEPT_FOR)).get(key_id) or _keys(
            openid_url, _period(NEW_KEYS_SOUGHT_EVERY)
        ).get(key_id)
        if key is None:
            raise forged("The token's key is not Bot Framework's.")
        claims = jwt.decode(
            token,
            jwt.PyJWK(key, "RS256"),
            algorithms=["RS256"],
            # Bots that are registered in Entra ID get one of the longer forms. Each names this app alone.
            audience=[app_id, f"api://{app_id}", f"api://botid-{app_id}"],
            issuer=ISSUER,
            leeway=SKEW,
            options={"require": ["exp", "serviceurl"]},
        )
    except jwt.PyJWTError as error:
        raise forged(f"The token is not valid ({type(error).__name__}).") from None
    if claims["serviceurl"] != activity.get("serviceUrl"):
        raise forged("The token is for another service URL.")
    if activity.get("channelId") != "msteams" or "msteams" not in key.get("endorsements", []):
        raise forged("The token's key is not endorsed for Teams.")


def own_token(token_url: str, app_id: str, app_secret: str) -> str:
    return _own_token(token_url, app_id, app_secret, _period(TOKEN_KEPT_FOR))


def forget_own_token() -> None:
    _own_token.cache_clear()


def _period(length: timedelta) -> int:
    """As an argument, it makes a cached result expire."""
    return int(clock.now().timestamp() // length.total_seconds())


@lru_cache(maxsize=8)
def _keys(openid_url: str, period: int) -> dict[str, dict[str, Any]]:
    metadata = provider_requests.ask("GET", openid_url, {}, None, KEY_HOSTS)
    metadata.require_ok("Bot Framework")
    keys = provider_requests.ask("GET", str(metadata.at("jwks_uri")), {}, None, KEY_HOSTS)
    keys.require_ok("Bot Framework")
    return {key["kid"]: key for key in keys.json["keys"]}


@lru_cache(maxsize=2)
def _own_token(token_url: str, app_id: str, app_secret: str, period: int) -> str:
    form = {
        "grant_type": "client_credentials",
        "client_id": app_id,
        "client_secret": app_secret,
        "scope": f"{ISSUER}/.default",
    }
    headers = {"content-type": "application/x-www-form-urlencoded"}
    try:
        answer = provider_requests.ask("POST", token_url, headers, urlencode(form).encode(), LOGIN_HOSTS)
        answer.require_ok("Microsoft's sign-in", answer.at("error"))
    except network.Unanswered as error:
        # No message has gone yet, so trying again is safe.
        raise Throttled(str(error)) from None
    return str(answer.at("access_token"))
