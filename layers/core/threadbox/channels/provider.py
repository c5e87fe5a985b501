"""What a channel must be able to do."""

import os
from abc import abstractmethod
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import ClassVar

from threadbox.channels.outbound.message_parts import Limits
from threadbox.channels.webhook import Webhook
from threadbox.model.files import Attachment
from threadbox.model.messages import Address, Blocking, Inbound, Media, Outbound, Source, StatusReport
from threadbox.outside import network
from threadbox.outside.setups import Settings

Item = Inbound | StatusReport | Blocking
ROOT = "root"
"""In an address: the message that begins the thread to write in."""


def holds_connections() -> bool:
    """The local server fetches messages itself where it can. A function cannot, and needs webhooks."""
    return bool(os.environ.get("THREADBOX_HOLDS_CONNECTIONS"))


class Rejected(Exception):
    """The provider refused, and would again. The message is for the person and the agent."""


class WindowClosed(Rejected):
    """The person has not written for so long that only a template may be sent."""


class RootGone(Rejected):
    """The chat's own thread cannot be written in, as after its app was replaced. The chat may still be."""


class Throttled(network.Unreached):
    """The provider took nothing, and may later."""

    def __init__(self, problem: str, retry_after: timedelta = timedelta()) -> None:
        super().__init__(problem)
        self.retry_after = retry_after


class Provider(Settings):
    """Its fields are the channel's settings."""

    SOURCE: ClassVar[Source]
    LIMITS: ClassVar[Limits]
    IS_BRIDGE: ClassVar[bool] = False
    """It reads an ordinary account, so it can report our own sends."""
    MESSAGES_CHANGE: ClassVar[bool] = True
    """A message with a known id is a later version of that one."""

    HAS_SHARED_CHATS: ClassVar[bool] = False
    """Other people can read any chat but the direct one."""

    STATUS_COMMAND: ClassVar[str] = "/status"
    IS_A_BOT: ClassVar[bool] = False
    """It costs nothing to write to, and can edit its messages. So it reports finished work, and redraws questions."""
    REPEATS_HISTORY: ClassVar[bool] = False
    """It can report messages from before the pairing."""

    SHORTEST: ClassVar[Mapping[str, int]] = {}
    """For settings that must not be guessed. Only a new value is held to it, so that a stored one goes on working."""

    @abstractmethod
    def verify(self, webhook: Webhook) -> str | None:
        """Raises `forged` unless the provider sent it. For a handshake, returns the answer."""

    @abstractmethod
    def parse(self, webhook: Webhook) -> Iterable[Item]: ...

    @abstractmethod
    def send(self, address: Address, message: Outbound) -> str:
        """Returns the provider's id for it. `Unanswered` means that it may have gone."""

    @abstractmethod
    def fetch(self, message: Inbound, media: Media) -> bytes: ...

    @classmethod
    @abstractmethod
    def how_to_pair(cls, values: Mapping[str, str]) -> str:
        """From the settings that are not secret."""

    @classmethod
    def named(cls, values: Mapping[str, str], setting: str, otherwise: str) -> str:
        """Where a pairing code goes. The setting is optional, since the provider itself has no need of it."""
        return (
            values.get(setting)
            or f"{otherwise}. An admin can name it in the {cls.SOURCE.name} settings, to show it here"
        )

    @classmethod
    def pairing_link(cls, values: Mapping[str, str]) -> str | None:
        """With a code after it, it opens the chat and sends that code."""
        return None

    @classmethod
    def manifest(cls, webhook_url: str) -> str | None:
        """What an admin pastes into the provider's own site."""
        return None

    def register(self, webhook_url: str) -> dict[str, str]:
        """Checks the settings with the provider, and tells it what it must know. Returns what it said of itself."""
        return {}

    def acknowledge(self, webhook: Webhook) -> None:
        """For a provider that wants a request of ours once a tap is stored."""

    def redraw(self, message_id: str, message: Outbound) -> None:
        raise Rejected(f"{self.SOURCE.name} cannot edit a message.")

    def send_file(self, address: Address, file: Attachment, content: bytes) -> str:
        raise Rejected(f"{self.SOURCE.name} takes no files.")

    def send_template(self, address: Address, message: Outbound) -> str:
        """For a provider with a window."""
        return self.send(address, message)

    def completed(self, message: Inbound) -> Inbound:
        """For a bridge: with what its webhook leaves out."""
        return message

    def missed(self, since: datetime) -> Iterable[Inbound]:
        """For a bridge: the oldest first."""
        return []

    def new_address(self, webhook: Webhook) -> str | None:
        """For a bridge: where it says that it is now, if the settings say otherwise."""
        return None

    def direct_address(self, message: Inbound) -> Address | None:
        """Where to start a conversation with its sender. A chat that others can read pairs nobody."""
        return None if message.chat else message.address or None

    def new_private_address(self) -> str | None:
        return None
