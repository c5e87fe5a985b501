"""How a client becomes known: by registering, or by a document at the address that is its id."""

import secrets
from datetime import timedelta
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from threadbox.access.request_rate import count_registration
from threadbox.access.tokens import hashed
from threadbox.common import limits, text
from threadbox.oauth import metadata, oauth_rules
from threadbox.oauth.oauth_records import Client
from threadbox.outside import network
from threadbox.store.transaction import Transaction, transact

UNUSED_LIFETIME = timedelta(days=1)
DOCUMENT_BYTES = 20_000


class Unacceptable(Exception):
    """As with a refusal, the words are for everybody and the advice is for whoever wrote the app."""

    def __init__(self, words: str, error: str = "invalid_client_metadata", *, advice: str = "") -> None:
        super().__init__(f"{words} {advice}".rstrip())
        self.words, self.error, self.advice = words, error, advice


def _usable(uris: list[str]) -> list[str]:
    """An editor may list its own scheme beside a loopback address."""
    if not (usable := [*filter(oauth_rules.may_be_a_redirect, uris)]):
        raise ValueError("must have an https:// address, or an http:// one on loopback, with no fragment")
    return usable


class _Described(BaseModel):
    client_id: str | None = None
    client_name: str | None = None
    redirect_uris: Annotated[
        list[Annotated[str, Field(max_length=limits.FOLDER)]],
        Field(min_length=1, max_length=10),
        AfterValidator(_usable),
    ]
    token_endpoint_auth_method: str | None = None
    token_endpoint_auth_methods_supported: list[str] = []

    @classmethod
    def read(cls, document: bytes) -> "_Described":
        if len(document) > DOCUMENT_BYTES:
            raise Unacceptable(f"Its description is longer than {DOCUMENT_BYTES:,} bytes.")
        try:
            return cls.model_validate_json(document)
        except ValidationError as problems:
            problem = problems.errors()[0]
            field = str(next(iter(problem["loc"]), "Its description"))
            error = "invalid_redirect_uri" if field == "redirect_uris" else "invalid_client_metadata"
            exactly = f"{field}: {problem['msg'].removeprefix('Value error, ')}."
            raise Unacceptable("Its description is not valid.", error, advice=exactly) from None

    @property
    def name(self) -> str:
        printable = "".join(each if each.isprintable() else " " for each in self.client_name or "")
        return text.cut(text.one_line(printable), 60) or oauth_rules.host_of(self.redirect_uris[0])[:60]


def register(tx: Transaction, document: bytes, address: str) -> dict[str, Any]:
    described = _Described.read(document)
    if (method := described.token_endpoint_auth_method or "client_secret_basic") not in metadata.AUTH_METHODS:
        raise Unacceptable(
            "It wants to prove itself in a way that Threadbox does not offer.",
            advice=f"token_endpoint_auth_method: must be one of {', '.join(metadata.AUTH_METHODS)}.",
        )
    count_registration(tx, address)
    secret = "" if method == "none" else secrets.token_hex(24)
    client = Client(
        client_id=f"client_{secrets.token_hex(16)}",
        name=described.name,
        redirect_uris=described.redirect_uris,
        auth_method=method,
        secret_hash=secret and hashed(secret),
        expires_at=tx.now + UNUSED_LIFETIME,
    )
    tx.put(client)
    return {
        "client_id": client.client_id,
        "client_id_issued_at": int(tx.now.timestamp()),
        "client_name": client.name,
        "redirect_uris": client.redirect_uris,
        "token_endpoint_auth_method": method,
        "grant_types": metadata.GRANT_TYPES,
        "response_types": ["code"],
        **({"client_secret": secret, "client_secret_expires_at": 0} if secret else {}),
    }


def is_an_address(client_id: str) -> bool:
    return client_id.startswith(("https://", "http://"))


def read_document(url: str) -> None:
    """Only for a person who is signed in, so that no stranger can make Threadbox fetch an address."""
    path = url.split("?")[0].split("/")[3:]
    if len(url) > limits.FOLDER or "#" in url or not any(path) or {".", ".."} & set(path):
        raise Unacceptable("Its id must be an https:// address with a path.")
    try:
        reply = network.request("GET", url, {"accept": "application/json"}, most_bytes=DOCUMENT_BYTES + 1, seconds=5)
    except (network.Unreached, network.Unanswered) as error:
        raise Unacceptable(f"Its description could not be fetched. {error}") from None
    # Some sites turn away a cloud's addresses now and then. That says nothing against what they said before.
    if (reply.status in (403, 429) or reply.status >= 500) and transact(lambda tx: find(tx, url)):
        return
    if reply.status != 200:
        raise Unacceptable(f"Its description could not be fetched: the answer was {reply.status}.")
    described = _Described.read(reply.body)
    if described.client_id != url:
        raise Unacceptable("Its description is for another client.")
    if "none" not in (described.token_endpoint_auth_method or "none", *described.token_endpoint_auth_methods_supported):
        raise Unacceptable("It wants to prove itself with a key or a secret, which Threadbox does not offer to it.")
    transact(lambda tx: _keep(tx, url, described))


def _keep(tx: Transaction, url: str, described: _Described) -> None:
    least = tx.now + UNUSED_LIFETIME
    client = tx.get_or(Client(client_id=url, name="", redirect_uris=[], expires_at=least))
    client.name, client.redirect_uris = described.name, described.redirect_uris
    client.expires_at = max(client.expires_at, least)
    tx.put(client)


def find(tx: Transaction, client_id: str) -> Client | None:
    client = tx.get(Client.at(client_id))
    return client if client and client.expires_at > tx.now else None
