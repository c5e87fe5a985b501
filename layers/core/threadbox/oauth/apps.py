"""A connected app's tokens: issuing, rotating and ending them."""

import re
import secrets
from datetime import datetime, timedelta
from typing import Any

from threadbox.access.tokens import hashed, issue_token, token_from
from threadbox.common import ids
from threadbox.model.accounts import APP_LIFETIME, Agent, Caller, Person, Token
from threadbox.oauth import oauth_rules
from threadbox.oauth.oauth_records import App, Client, Code, Pair
from threadbox.store import ranges
from threadbox.store.transaction import Transaction

ACCESS_LIFETIME = timedelta(hours=1)
# All of an app's refresh tokens share one secret part. So even one that was spent long ago can be told from a guess.
_REFRESH_TOKEN = re.compile(r"(?P<family>tbr\.(?P<person_id>p_[0-9a-f]{16})\.[0-9a-f]{32})\.[0-9a-f]{48}")


def working_agent(tx: Transaction, of: App | Code) -> Agent | None:
    tx.prefetch(Person.at(of.person_id), Agent.at(of.person_id, of.agent_id))
    person, agent = tx.get(Person.at(of.person_id)), tx.get(Agent.at(of.person_id, of.agent_id))
    return agent if person and agent and not Caller(person, agent).has_departed else None


def connect(tx: Transaction, code: Code, client: Client) -> dict[str, Any]:
    family = f"tbr.{code.person_id}.{secrets.token_hex(16)}"
    known = code.model_dump(include={"person_id", "agent_id", "client_id", "host", "scope"})
    app = App(app_id=_app_id(family), name=client.name, created_at=tx.now, refreshed_at=tx.now, **known)
    code.app_id = app.app_id
    tx.put(code)
    return _issue(tx, app, client, family)


def app_of(tx: Transaction, refresh_token: str) -> App | None:
    found = _REFRESH_TOKEN.fullmatch(refresh_token)
    app = tx.get(App.at(found["person_id"], _app_id(found["family"]))) if found else None
    return app if app and app.discard_at > tx.now else None


def refresh(tx: Transaction, app: App, client: Client, refresh_token: str) -> dict[str, Any] | None:
    """None if the token was spent already, which ends the app: it or a thief now has one that the other lacks."""
    given, was_used = hashed(refresh_token), any(each.used_at for each in _tokens(tx, app, app.current))
    worth = oauth_rules.worth_of(app, given, tx.now, successor_was_used=was_used)
    if worth == "reuse":
        end(tx, app)
        return None
    app.used_at, before = last_use(tx, app), app.pairs
    if worth == "new":
        # The spent pair's access token stays, for calls that are under way.
        app.spent, app.current = next(each for each in app.current if each.refresh_hash == given), []
        app.refreshed_at, app.seed = tx.now, ""
    for token in _tokens(tx, app, [each for each in before if each not in app.pairs]):
        tx.delete(token)
    return _issue(tx, app, client, refresh_token.rpartition(".")[0], refresh_token)


def end(tx: Transaction, app: App) -> None:
    for record in [app, *_tokens(tx, app, app.pairs)]:
        tx.delete(record)


def last_use(tx: Transaction, app: App) -> datetime | None:
    return max(filter(None, [app.used_at, *(each.used_at for each in _tokens(tx, app, app.pairs))]), default=None)


def _issue(tx: Transaction, app: App, client: Client, family: str, spent: str = "") -> dict[str, Any]:
    """Refreshes that race all get one pair, so whichever answer a client keeps is alive."""
    app.seed = app.seed or secrets.token_hex(24)
    agent, made_from = tx.expect(Agent.at(app.person_id, app.agent_id)), spent + app.seed
    earlier = tx.get(Token.at(app.person_id, ids.token_id(token_from(app.person_id, app.agent_id, made_from))))
    access = issue_token(tx, agent, "oauth", app.name, ACCESS_LIFETIME, made_from)
    if earlier:
        access.record.rev, access.record.used_at = earlier.rev, earlier.used_at
    refresh_token = f"{family}.{hashed(f'refresh {made_from}')[:48]}"
    if (pair := Pair(token_id=access.record.token_id, refresh_hash=hashed(refresh_token))) not in app.current:
        app.current = [*app.current, pair]
    tx.put(app)
    # With time to spare, since many people's apps can share one client and should not all write it.
    if client.expires_at < tx.now + APP_LIFETIME:
        client.expires_at = tx.now + 2 * APP_LIFETIME
        tx.put(client)
    lasts = {"expires_in": int(ACCESS_LIFETIME.total_seconds()), "scope": app.scope}
    return {"access_token": access.secret, "token_type": "Bearer", "refresh_token": refresh_token, **lasts}


def _tokens(tx: Transaction, app: App, pairs: list[Pair]) -> list[Token]:
    keys = [Token.at(app.person_id, each.token_id) for each in pairs]
    tx.prefetch(*keys)
    return [*filter(None, map(tx.get, keys))]


def _app_id(family: str) -> str:
    return f"app_{hashed(family)[:32]}"


def agents_of_apps(tx: Transaction, person_id: str) -> set[str]:
    return {app.agent_id for app in ranges.partition(App, App.partition(person_id)) if app.discard_at > tx.now}
