"""The deliveries of channels: into a thread, out to a chat, and out to a chat later."""

from datetime import datetime, timedelta
from typing import Any, Self

from threadbox.model.deliveries import About, Delivery
from threadbox.model.messages import Inbound, Outbound
from threadbox.model.record import earliest_first


def line_in(chat_id: str) -> str:
    return f"line#{chat_id}#in"


def line_out(chat_id: str) -> str:
    return f"line#{chat_id}#out"


class Arrival(Delivery):
    """A message on its way into a thread. It is kept for ever, without its words, so that no copy lands again."""

    KIND = "arrival"

    channel: str
    pairing_id: str = ""
    own: bool = True
    """It is the person's, and not from outside."""
    message: Inbound | None = None
    arrived_at: datetime | None = None
    """Only of a message that may go on."""

    @property
    def recipient(self) -> str:
        return "thread"


class Relay(Delivery):
    """A post, or Threadbox's own words, on the way to a chat. Each attempt sends one part."""

    KIND = "relay"

    chat_id: str
    about: About | None = None
    escalated: bool = False
    is_fallback: bool = False
    """Only the template is sent."""
    is_recalled: bool = False
    """The person asked for the post again, so it goes even if they have seen it."""
    words: Outbound | None = None
    heading: str | None = None
    """Chosen before the first part, so that every attempt splits the same text."""
    closing: list[Outbound] = []
    """What follows finished work. It too is chosen before the first part."""
    part: int = 0
    has_gaps: bool = False
    """An earlier part may not have arrived."""

    @classmethod
    def in_line(cls, chat_id: str, written_at: datetime, number: int = 0, **fields: Any) -> Self:
        place = f"{earliest_first(written_at)}#{number:010d}#{fields['cause']}" + "#fallback" * fields.get(
            "is_fallback", False
        )
        return cls(chat_id=chat_id, line=(line_out(chat_id), place), **fields)

    @property
    def recipient(self) -> str:
        return self.chat_id + "#escalated" * self.escalated + "#fallback" * self.is_fallback


class Redraw(Delivery):
    """Edits a panel to show what is true by then."""

    KIND = "redraw"

    panel_id: str

    @property
    def recipient(self) -> str:
        return self.panel_id

    @property
    def discard_at(self) -> datetime | None:
        return None if self.pending else self.not_before + timedelta(days=30)


class Escalation(Delivery):
    """Becomes a relay, if its request is still unseen when it is due."""

    KIND = "escalation"

    about: About

    @property
    def recipient(self) -> str:
        return self.person_id
