"""People, their agents, and the tokens that both hold."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

from threadbox.model.messages import Identities
from threadbox.model.record import Key, Listing, Record, Value, earliest_first

TokenKind = Literal["api", "oauth", "browser", "link", "machine"]

Role = Literal["member", "reader"]

SignalKind = Literal["request", "mention", "finished"]

PEOPLE = "people"


APP_LIFETIME = timedelta(days=90)
"""A connected app that does not refresh for this long must connect again."""


class Participant(Value):
    id: str
    kind: Literal["human", "agent", "system"]
    name: str


SYSTEM = Participant(id="system", kind="system", name="Threadbox")


class Membership(Value):
    group_name: str
    role: Role


class RenamedProject(Value):
    name: str
    original: str


class QuietHours(Value):
    start: str
    """Like `end`, HH:MM on the person's own clock."""
    end: str
    except_stopped: bool = False


class Device(Value):
    """What a device wants. It is on the person, so a send knows its notification's status without another read."""

    label: str
    kinds: list[SignalKind]
    previews: bool
    token_id: str
    """Signing out ends its pushes."""
    created_at: datetime


class Pairing(Value):
    """Who a person is on one channel."""

    pairing_id: str
    identities: Identities
    label: str
    private_address: str | None = None
    since: datetime
    """By the provider's clock."""


class EscalationRule(Value):
    after_minutes: float
    channel: str | None = None
    since: datetime


class Person(Record):
    KIND = "person"

    person_id: str
    name: str
    created_at: datetime
    admin: bool = False
    removed: bool = False
    invited: bool = False
    """They have not signed in yet."""
    became: str | None = None
    """For the first person of a deployment that an archive was imported into: the archive's."""
    memberships: dict[str, Membership] = {}
    renamed_projects: dict[str, RenamedProject] = {}
    default_agent_id: str | None = None
    time_zone: str | None = None
    device_time_zone: str | None = None
    """That of the browser that last said so."""
    quiet_hours: QuietHours | None = None
    devices: dict[str, Device] = {}
    pairings: dict[str, Pairing] = {}
    pairing_codes: dict[str, str] = {}
    """Like `pairings`, by channel: the digest of the code that they were last shown."""
    escalation: EscalationRule | None = None
    subscriptions: int = 0
    """How many they and their agents have, so that the projector looks for none in vain."""
    locked: bool = False
    quota_bytes: int = 5 * 2**30
    paused_until: datetime | None = None
    """A copy of the deployment's."""
    in_import: bool = False
    """An import may be under way. Only then is the deployment read, which knows."""

    @staticmethod
    def at(person_id: str) -> Key["Person"]:
        return Key(f"person#{person_id}", "person")

    @property
    def key(self) -> Key["Person"]:
        return self.at(self.person_id)

    @property
    def listing(self) -> Listing | None:
        return None if self.removed else Listing(PEOPLE, earliest_first(self.created_at) + self.person_id)

    @property
    def participant(self) -> Participant:
        return Participant(id=self.person_id, kind="human", name=self.name)

    @property
    def clock_zone(self) -> str:
        return self.time_zone or self.device_time_zone or "UTC"


class Agent(Record):
    KIND = "agent"

    agent_id: str
    person_id: str
    name: str
    created_at: datetime
    group_ids: list[str] | None = None
    """A list, even an empty one, restricts the agent to those groups."""
    shared_group_ids: list[str] = []
    """The groups whose other members may give it work."""
    may_read_all: bool | None = None
    """Like `may_start_work`, it is None until its person has chosen. Then a connected app may not, and others may."""
    may_start_work: bool | None = None
    machine_id: str | None = None
    """The token of the machine that made it."""
    revoked: bool = False

    @staticmethod
    def partition(person_id: str) -> str:
        return f"agents#{person_id}"

    @classmethod
    def at(cls, person_id: str, agent_id: str) -> Key["Agent"]:
        return Key(cls.partition(person_id), agent_id)

    @property
    def key(self) -> Key["Agent"]:
        return self.at(self.person_id, self.agent_id)

    @property
    def participant(self) -> Participant:
        return Participant(id=self.agent_id, kind="agent", name=self.name)


class Group(Record):
    KIND = "group"

    group_id: str
    name: str
    owner_id: str
    member_ids: list[str] = []

    @staticmethod
    def at(group_id: str) -> Key["Group"]:
        return Key(f"group#{group_id}", "group")

    @property
    def key(self) -> Key["Group"]:
        return self.at(self.group_id)


class Token(Record):
    """What is kept of a token: never the token itself."""

    KIND = "token"

    token_id: str
    secret_hash: str
    kind: TokenKind
    person_id: str
    agent_id: str | None = None
    label: str
    created_at: datetime
    expires_at: datetime | None = None
    used_at: datetime | None = None
    """Kept only for a connected app's access token."""
    agents_may_read_all: bool = False
    """Like `agents_may_start_work`, what a machine's new agents get."""
    agents_may_start_work: bool = False

    @staticmethod
    def partition(person_id: str) -> str:
        return f"tokens#{person_id}"

    @classmethod
    def at(cls, person_id: str, token_id: str) -> Key["Token"]:
        return Key(cls.partition(person_id), token_id)

    @property
    def key(self) -> Key["Token"]:
        return self.at(self.person_id, self.token_id)

    @property
    def discard_at(self) -> datetime | None:
        # Its last use is still wanted for as long as its app can refresh.
        return self.expires_at + APP_LIFETIME if self.expires_at and self.kind == "oauth" else self.expires_at

    def expired(self, now: datetime) -> bool:
        return self.expires_at is not None and self.expires_at <= now


class SignInCode(Record):
    """Stands for a sign-in link for a few minutes."""

    KIND = "sign_in_code"

    digest: str
    person_id: str
    token_id: str
    expires_at: datetime

    @staticmethod
    def at(digest: str) -> Key["SignInCode"]:
        return Key(f"code#{digest}", "code")

    @property
    def key(self) -> Key["SignInCode"]:
        return self.at(self.digest)

    @property
    def discard_at(self) -> datetime:
        return self.expires_at


class RequestRate(Record):
    """How many requests of a token have been reported in one minute."""

    KIND = "request_rate"

    token_id: str
    minute: int = 0
    requests: int = 0

    @property
    def key(self) -> Key["RequestRate"]:
        return Key(f"rate#{self.token_id}", "rate")

    @property
    def discard_at(self) -> datetime:
        return datetime.fromtimestamp(self.minute * 60, UTC) + timedelta(days=1)


class Registrations(Record):
    """How many clients and machines one address, or all of them, announced in one hour."""

    KIND = "oauth_registrations"

    source: str
    hour: datetime
    count: int = 0

    @property
    def key(self) -> Key["Registrations"]:
        return Key(f"registrations#{self.source}", self.hour.isoformat())

    @property
    def discard_at(self) -> datetime:
        return self.hour + timedelta(days=1)


class Credential(Value):
    """Names a token whose secret has been checked, so that it can be looked up again."""

    person_id: str
    agent_id: str | None = None
    token_id: str

    @property
    def participant_id(self) -> str:
        return self.agent_id or self.person_id

    @property
    def keys(self) -> list[Key[Record]]:
        agent = [Agent.at(self.person_id, self.agent_id)] if self.agent_id else []
        return [Token.at(self.person_id, self.token_id), Person.at(self.person_id), *agent]


@dataclass(frozen=True)
class Caller:
    """Whom a credential stands for: a person, or one of their agents or machines."""

    person: Person
    agent: Agent | None
    token_id: str = ""
    token_label: str = ""
    token_expires_at: datetime | None = None
    token_kind: TokenKind = "api"

    @property
    def machine_id(self) -> str | None:
        return self.token_id if self.token_kind == "machine" else None

    @property
    def id(self) -> str:
        return self.agent.agent_id if self.agent else self.person.person_id

    @property
    def participant(self) -> Participant:
        return (self.agent or self.person).participant

    @property
    def credential(self) -> Credential:
        agent_id = self.agent.agent_id if self.agent else None
        return Credential(person_id=self.person.person_id, agent_id=agent_id, token_id=self.token_id)

    @property
    def has_departed(self) -> bool:
        return self.person.removed or (self.agent is not None and self.agent.revoked)
