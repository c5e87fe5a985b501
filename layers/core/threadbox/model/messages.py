"""Messages as channels carry them, in the same shape for every provider."""

from datetime import datetime
from typing import Literal, NamedTuple

from threadbox.model.record import Value

Identities = dict[str, str]
"""What a provider knows somebody by, such as a phone number and a user id."""
Address = dict[str, str]
"""What a provider needs to write in a chat. Nothing else looks inside."""
MessageStatus = Literal["queued", "unconfirmed", "sent", "failed", "delivered", "read"]
"""In the order in which one may replace another."""


class Source(Value):
    """What a thread arrived over. It brings its own name and symbol, so the inbox needs no list of channels."""

    key: str
    name: str
    symbol: str


class Media(Value):
    reference: str
    name: str
    media_type: str
    same_as: str = ""
    """What stays the same in every version of its message, if its reference does not."""
    is_original: bool = False
    """It is the whole message, of which the post shows only the sender's own words."""


class Inbound(Value):
    message_id: str
    """What a later message quotes it by."""
    copy_id: str = ""
    """Tells apart the versions of a message, and messages whose senders choose their own ids."""
    edited_at: datetime | None = None
    sender: Identities
    sender_label: str
    proven: bool = True
    """The sender wrote it, and is who they say."""
    private_address: str | None = None
    """What it was sent to, where each person has an address of their own."""
    chat: str = ""
    """Empty for the sender's direct chat with Threadbox."""
    address: Address
    """Empty if the provider does not say which chat it is in. Then it can only change a post that exists."""
    sent_at: datetime
    subject: str = ""
    text: str = ""
    notes: list[str] = []
    """Threadbox's words on what could not be shown. They go in the post, and never in an answer."""
    quotes: list[str] = []
    """The message that it replies to, then earlier ones."""
    root: str = ""
    """In a chat with threads: the message that begins its thread, which may be itself."""
    in_album: bool = False
    """It is one of several that share an id, and make one post."""
    captions: dict[str, str] = {}
    """In an album or a split text: the words of each of its messages, since an edit is of only one."""
    may_go_on: bool = False
    """It is so long that the person's app may have sent the rest as further messages."""
    is_cut_anywhere: bool = False
    """It is as long as a message can be, so it may end within a word."""
    may_be_automatic: bool = False
    """Only its words keep it from being proven, since they read like an out-of-office reply."""
    tap: str | None = None
    is_reaction: bool = False
    is_notice: bool = False
    """The provider wrote it, or the sender's phone did by itself."""
    forwarded: bool = False
    media: list[Media] = []
    original: str = ""
    """Where the media is, if it came inside the message."""


class StatusReport(Value):
    message_id: str
    recipient: Identities
    status: MessageStatus
    reason: str | None = None
    window_closed: bool = False
    """It failed because only a template may be sent."""


class Blocking(Value):
    """The person has blocked the bot, or has stopped doing so."""

    sender: Identities
    problem: str | None


class Button(Value):
    tap: str
    label: str
    mark: str = ""
    """The number or letter that the message's text gives its option."""


class QuestionPlace(NamedTuple):
    post_id: str
    ordinal: int
    """Among the post's questions, from 0. A key could be too long for a button."""


class Outbound(Value):
    text: str
    subject: str = ""
    buttons: list[Button] = []
    question: QuestionPlace | None = None
    """What a reply that quotes it answers."""
    thread_id: str | None = None
    """For Threadbox's own words: where a reply that quotes them goes."""
    asks: bool = False
    """Of a question's messages, it is the one that will say how the question ended."""
    file_id: str | None = None
    """It is this file. Its text is for when the file is gone."""
    shows_action: bool = False
    """It holds an approval's whole action, so a reply that quotes it may allow. Nothing may reformat it."""
    ends_parts: bool = False
    """It is so only together with the messages before it."""


class Via(Value):
    """The chat that a person wrote from."""

    source: Source
    chat_id: str


class PostDelivery(Value):
    """How far a post has got on its way to one person's chat."""

    person_id: str
    via: Via
    number: int
    """Of the activity that caused it."""
    escalated: bool = False
    is_fallback: bool = False
    """The template that follows an escalation which the provider took and then refused."""
    parts: list[MessageStatus] = ["queued"]
    reason: str | None = None
