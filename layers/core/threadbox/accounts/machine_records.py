"""A machine that has asked to connect."""

from datetime import datetime

from threadbox.common import ids
from threadbox.model.record import Key, Record


class MachineLogin(Record):
    KIND = "machine_login"

    digest: str
    """Of the code that the machine shows."""
    secret_hash: str
    """Of what only the machine knows."""
    name: str
    expires_at: datetime
    person_id: str | None = None
    """Who has allowed it."""
    may_read_all: bool = False
    may_start_work: bool = False
    collected: bool = False

    @staticmethod
    def digest_of(code: str) -> str:
        return ids.digest(ids.read_code(code))

    @staticmethod
    def at(digest: str) -> Key["MachineLogin"]:
        return Key(f"code#{digest}", "machine")

    @property
    def key(self) -> Key["MachineLogin"]:
        return self.at(self.digest)

    @property
    def discard_at(self) -> datetime:
        return self.expires_at
