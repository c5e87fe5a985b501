"""A conversation as its machine last reported it, and whether that machine still reports."""

from datetime import datetime, timedelta
from typing import Literal

from threadbox.model.head import Project
from threadbox.model.record import Key, Record

State = Literal["running", "stopped", "idle", "ended"]
LISTED_FOR = timedelta(days=7)
"""After it has ended."""
LONGEST_IDLE = timedelta(days=90)


class Reporter(Record):
    """A worker, or the process that watches one client's terminals. Its lease stands for all its conversations."""

    KIND = "reporter"

    person_id: str
    reporter_id: str
    machine: str = ""
    online_until: datetime
    has_left: bool = False
    wanted: list[str] = []
    """The clients' ids of the conversations whose last words their person has asked for."""

    @staticmethod
    def partition(person_id: str) -> str:
        return f"reporters#{person_id}"

    @staticmethod
    def at(person_id: str, reporter_id: str) -> Key["Reporter"]:
        return Key(Reporter.partition(person_id), reporter_id)

    @property
    def key(self) -> Key["Reporter"]:
        return self.at(self.person_id, self.reporter_id)

    @property
    def discard_at(self) -> datetime:
        return self.online_until + LISTED_FOR


class Conversation(Record):
    KIND = "conversation"

    person_id: str
    conversation_id: str
    """In a terminal, it is also the id of the pointer that leads to its thread once it has one."""
    agent_id: str
    reporter_id: str
    machine: str
    state: State
    since: datetime
    thread_id: str | None = None
    """Only for one under a worker."""
    client: str = ""
    clients_id: str | None = None
    """Only for one in a terminal, like the title and the project."""
    title: str = ""
    project: Project | None = None

    @staticmethod
    def partition(person_id: str) -> str:
        return f"conversations#{person_id}"

    @staticmethod
    def at(person_id: str, conversation_id: str) -> Key["Conversation"]:
        return Key(Conversation.partition(person_id), conversation_id)

    @property
    def key(self) -> Key["Conversation"]:
        return self.at(self.person_id, self.conversation_id)

    @property
    def discard_at(self) -> datetime:
        return self.since + (LISTED_FOR if self.state == "ended" else LONGEST_IDLE)
