"""What is kept about paired identities, their chats, and the messages in them."""

from datetime import UTC, datetime, timedelta
from typing import Self

from threadbox.channels.turn_rules import Turn, with_turn
from threadbox.common import ids
from threadbox.model.deliveries import About
from threadbox.model.messages import Address, Outbound, QuestionPlace, Source, StatusReport, Via
from threadbox.model.record import Key, Record, Value


class PairingCode(Record):
    KIND = "pairing_code"

    digest: str
    person_id: str
    expires_at: datetime
    every_request: bool = False
    """Whether its arrival also turns escalation on, with no delay, over its channel."""

    @staticmethod
    def at(digest: str) -> Key["PairingCode"]:
        return Key(f"code#{digest}", "pairing")

    @property
    def key(self) -> Key["PairingCode"]:
        return self.at(self.digest)

    @property
    def discard_at(self) -> datetime:
        return self.expires_at


class Identity(Record):
    """Leads from a sender, or a private address, to a person. It only nominates: their pairing decides."""

    KIND = "identity"

    digest: str
    person_id: str = ""

    @classmethod
    def of(cls, channel: str, kind: str, value: str) -> Self:
        return cls(digest=ids.digest(channel, kind, value))

    @property
    def key(self) -> Key["Identity"]:
        return Key(f"identity#{self.digest}", "identity")


class Chat(Record):
    """One conversation of a pairing: the direct one, a Teams channel thread or a mail thread."""

    KIND = "chat"

    chat_id: str
    source: Source
    person_id: str
    pairing_id: str
    address: Address
    heard_at: datetime
    """When the person last wrote."""
    thread_id: str | None = None
    """The thread last sent or received in it."""
    turns: list[Turn] = []
    burst_at: datetime | None = None
    """When the person's last message was written, if it was in none of the chat's own threads."""
    start_new: bool = False
    new_project: str | None = None
    offered: dict[str, str] = {}
    """After we asked which question a number was for: the tap that each letter stands for."""
    answering: QuestionPlace | None = None
    """What the next words answer, in a chat that cannot quote."""
    summarised: About | None = None
    """A request of which only a template could be sent. The whole follows once the person writes."""
    was_asked_if_automatic: bool = False
    """Since the person last wrote. A program would answer that question too, for ever."""
    problem: str | None = None

    @staticmethod
    def id_of(pairing_id: str, chat: str = "") -> str:
        return ids.digest(pairing_id, chat)

    @staticmethod
    def at(chat_id: str) -> Key["Chat"]:
        return Key(f"chat#{chat_id}", "chat")

    @property
    def key(self) -> Key["Chat"]:
        return self.at(self.chat_id)

    @property
    def via(self) -> Via:
        return Via(source=self.source, chat_id=self.chat_id)

    @property
    def known_turns(self) -> list[Turn]:
        """A chat of format 1 knows only its last thread."""
        last = [Turn(at=datetime.min.replace(tzinfo=UTC), thread_id=self.thread_id)] if self.thread_id else []
        return self.turns or last

    def turn_to(self, thread_id: str, at: datetime) -> None:
        self.turns = with_turn(self.known_turns, Turn(at=at, thread_id=thread_id))
        self.thread_id = self.turns[-1].thread_id


class ChatThread(Record):
    """What a chat has of one thread."""

    KIND = "chat_thread"

    chat_id: str
    thread_id: str
    root: str = ""
    """Where it is, in a chat that has threads of its own."""
    sent: list[Turn] = []
    diff_id: str | None = None
    """The file of all its changes that was last sent."""

    @property
    def key(self) -> Key["ChatThread"]:
        return Key(f"chat#{self.chat_id}", f"thread#{self.thread_id}")


class Panel(Record):
    """A message that can be tapped or redrawn. Its buttons carry only its id and their number."""

    KIND = "panel"

    panel_id: str
    person_id: str
    chat_id: str
    message: Outbound
    made_at: datetime
    message_id: str | None = None
    ticked: list[int] = []
    unreceived: bool = False
    """Its answer has waited for the agent for long enough to say so."""

    @staticmethod
    def at(panel_id: str) -> Key["Panel"]:
        return Key(f"panel#{panel_id}", "panel")

    @property
    def key(self) -> Key["Panel"]:
        return self.at(self.panel_id)

    @property
    def discard_at(self) -> datetime:
        return self.made_at + timedelta(days=365 if self.message.asks else 30)


class Connection(Record):
    """How the local server's own connection to a provider is doing."""

    KIND = "chat_connection"

    channel: str
    problem: str | None = None
    caught_up_at: datetime | None = None

    @property
    def key(self) -> Key["Connection"]:
        return Key("chat_connections", self.channel)


class SentPart(Value):
    post_seq: int
    number: int
    escalated: bool
    part: int
    is_fallback: bool = False


class ChatMessage(Record):
    """Leads from a provider's message id, in a quote or a status, to what the message was."""

    KIND = "chat_message"

    digest: str
    person_id: str = ""
    thread_id: str | None = None
    post_seq: int | None = None
    """The post that the person's message became."""
    edited_at: datetime | None = None
    captions: dict[str, str] = {}
    sent: SentPart | None = None
    question: QuestionPlace | None = None
    shows_action: bool = False
    early_reports: list[StatusReport] = []
    """Statuses can arrive before the send that they are about has been recorded."""

    @classmethod
    def of(cls, channel: str, message_id: str) -> Self:
        return cls(digest=ids.digest(channel, message_id))

    @property
    def key(self) -> Key["ChatMessage"]:
        return Key(f"message#{self.digest}", "message")


class Echo(Record):
    """Words that were just sent through a bridge, which may report them back as the person's."""

    KIND = "echo"

    digest: str
    sent_at: datetime

    @classmethod
    def of(cls, chat_id: str, words: str, sent_at: datetime) -> Self:
        return cls(digest=ids.digest(chat_id, words.split()), sent_at=sent_at)

    @property
    def key(self) -> Key["Echo"]:
        return Key(f"echo#{self.digest}", "echo")

    @property
    def discard_at(self) -> datetime:
        return self.sent_at + timedelta(days=30)


class CaughtUp(Record):
    """How far a bridge's own history has been read. It exists once somebody has paired."""

    KIND = "caught_up"

    channel: str
    through: datetime
    moved_to: str = ""
    """A digest of the last new address that the admins were told of."""

    @staticmethod
    def at(channel: str) -> Key["CaughtUp"]:
        return Key("caught_up", channel)

    @property
    def key(self) -> Key["CaughtUp"]:
        return self.at(self.channel)
