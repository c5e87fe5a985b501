"""Issuing tokens and telling whose one is."""

import hashlib
import re
import secrets
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from threadbox.access.request_rate import count_request
from threadbox.common import ids
from threadbox.common.errors import Refusal
from threadbox.model.accounts import Agent, Caller, Credential, Person, RequestRate, Token, TokenKind
from threadbox.model.record import Key
from threadbox.store.transaction import Transaction, transact

# A token names its person and agent, so one batch read finds all three.
_TOKEN = re.compile(r"tb\.(?P<person_id>p_[0-9a-f]{16})\.(?:(?P<agent_id>a_[0-9a-f]{16})\.)?[0-9a-f]{48}")
USE_NOTED_EVERY = timedelta(minutes=5)


class Issued(NamedTuple):
    secret: str
    record: Token


def token_from(person_id: str, agent_id: str | None, secret: str) -> str:
    """The same secret gives the same token, for an answer that must be the same when it is asked for again."""
    return ".".join(filter(None, ["tb", person_id, agent_id, hashed(secret)[:48]]))


def issue_token(
    tx: Transaction,
    holder: Person | Agent,
    kind: TokenKind,
    label: str,
    lifetime: timedelta | None = None,
    made_from: str | None = None,
) -> Issued:
    agent_id = holder.agent_id if isinstance(holder, Agent) else None
    secret = token_from(holder.person_id, agent_id, made_from or secrets.token_hex(24))
    token = Token(
        token_id=ids.token_id(secret),
        secret_hash=hashed(secret),
        kind=kind,
        person_id=holder.person_id,
        agent_id=agent_id,
        label=label,
        created_at=tx.now,
        expires_at=tx.now + lifetime if lifetime else None,
    )
    tx.put(token)
    return Issued(secret, token)


def authenticate(tx: Transaction, secret: str, *kinds: TokenKind) -> Caller:
    """Nothing is cached, so revoking works on the next request."""
    match = _TOKEN.fullmatch(secret)
    if match is None:
        raise _refusal()
    person_id, agent_id = match["person_id"], match["agent_id"]
    token_key = Token.at(person_id, ids.token_id(secret))
    tx.prefetch(
        token_key,
        RequestRate(token_id=ids.token_id(secret)).key,
        Person.at(person_id),
        *([Agent.at(person_id, agent_id)] if agent_id else []),
    )

    if (named := tx.get(Person.at(person_id))) and named.became:
        person_id = named.became
    token = tx.get(Token.at(person_id, token_key.sk))
    if token is None or not secrets.compare_digest(token.secret_hash, hashed(secret)) or token.kind not in kinds:
        raise _refusal()
    if (caller := _holder_of(tx, token)) is None:
        raise _refusal()
    count_request(tx, token.token_id)
    if token.kind == "oauth" and (token.used_at is None or tx.now - token.used_at > USE_NOTED_EVERY):
        transact(partial(_note_use, token.key))
    return caller


def person_named_by(tx: Transaction, secret: str) -> str | None:
    """Whose a token was, whether or not it still works. It proves nothing."""
    match = _TOKEN.fullmatch(secret)
    return match["person_id"] if match and tx.get(Person.at(match["person_id"])) else None


def _note_use(key: Key[Token], tx: Transaction) -> None:
    if token := tx.get(key):
        token.used_at = tx.now
        tx.put(token)


def authenticate_again(tx: Transaction, caller: Caller) -> Caller:
    """For what outlasts a moment, such as a wait. The secret has been checked before."""
    if (again := holder(tx, caller.credential)) is None:
        raise _refusal()
    return again


def holder(tx: Transaction, credential: Credential) -> Caller | None:
    """None once it has been revoked or has expired."""
    tx.prefetch(*credential.keys)
    token = tx.get(Token.at(credential.person_id, credential.token_id))
    return _holder_of(tx, token) if token else None


def _holder_of(tx: Transaction, token: Token) -> Caller | None:
    agent = tx.expect(Agent.at(token.person_id, token.agent_id)) if token.agent_id else None
    caller = Caller(
        tx.expect(Person.at(token.person_id)), agent, token.token_id, token.label, token.expires_at, token.kind
    )
    return None if token.expired(tx.now) or caller.has_departed else caller


def _refusal() -> Refusal:
    unknown = "That credential is unknown, revoked or expired. Get a new one in Settings."
    return Refusal("unauthenticated", "You have been signed out. Sign in again.", for_programs=unknown)


def hashed(secret: str) -> str:
    # 192 random bits need no salt or stretching.
    return hashlib.sha256(secret.encode()).hexdigest()
