"""Clients, codes and grants. No secret is kept, only its hash."""

from datetime import datetime, timedelta

from threadbox.common import ids
from threadbox.model.accounts import APP_LIFETIME
from threadbox.model.record import Key, Record, Value


class Client(Record):
    """It registered itself, or its id is the address of the document that this was read from."""

    KIND = "oauth_client"

    client_id: str
    name: str
    redirect_uris: list[str]
    auth_method: str = "none"
    secret_hash: str = ""
    expires_at: datetime

    @staticmethod
    def at(client_id: str) -> Key["Client"]:
        return Key(f"client#{ids.digest(client_id)}", "client")

    @property
    def key(self) -> Key["Client"]:
        return self.at(self.client_id)

    @property
    def discard_at(self) -> datetime:
        return self.expires_at


class Code(Record):
    KIND = "oauth_code"

    code_hash: str
    client_id: str
    person_id: str
    agent_id: str
    redirect_uri: str
    """As it was given, which may be not at all."""
    host: str
    challenge: str
    scope: str
    expires_at: datetime
    app_id: str | None = None
    """Once it is spent: what a second use of it ends."""

    @staticmethod
    def at(code_hash: str) -> Key["Code"]:
        return Key(f"code#{code_hash}", "oauth")

    @property
    def key(self) -> Key["Code"]:
        return self.at(self.code_hash)

    @property
    def discard_at(self) -> datetime:
        return self.expires_at + timedelta(days=1)


class Pair(Value):
    """An access token, and the refresh token that came with it."""

    token_id: str
    refresh_hash: str


class App(Record):
    """A connected app: one client's grant to act as one agent."""

    KIND = "oauth_app"

    app_id: str
    person_id: str
    agent_id: str
    client_id: str
    name: str
    host: str
    scope: str
    created_at: datetime
    refreshed_at: datetime
    used_at: datetime | None = None
    spent: Pair | None = None
    """Whose refresh token was used last."""
    current: list[Pair] = []
    """What that got. An earlier release gave each retry a pair of its own."""
    seed: str = ""
    """With the spent token, it makes the current pair. So every retry gets the same one."""

    @staticmethod
    def partition(person_id: str) -> str:
        return f"apps#{person_id}"

    @classmethod
    def at(cls, person_id: str, app_id: str) -> Key["App"]:
        return Key(cls.partition(person_id), app_id)

    @property
    def key(self) -> Key["App"]:
        return self.at(self.person_id, self.app_id)

    @property
    def pairs(self) -> list[Pair]:
        return [*filter(None, [self.spent]), *self.current]

    @property
    def discard_at(self) -> datetime:
        return self.refreshed_at + APP_LIFETIME
