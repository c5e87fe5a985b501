"""iMessage, through a BlueBubbles server on a Mac."""

import re
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any
from urllib.parse import quote, urlencode

from pydantic import AfterValidator, Field

from threadbox.channels import provider_requests
from threadbox.channels.outbound.message_parts import Limits
from threadbox.channels.provider import Provider, Rejected, Throttled
from threadbox.channels.provider_requests import Answer
from threadbox.channels.webhook import Webhook, each_of, forged, is_secret, placeholder
from threadbox.common import ids
from threadbox.model.messages import Address, Identities, Inbound, Media, MessageStatus, Outbound, Source, StatusReport
from threadbox.outside import network
from threadbox.outside.setups import Secret, Text, url_at

PAGE = 100
MOST_PAGES = 20
SEND_SECONDS = 130.0
"""The server answers only once Messages has the message, and gives that two minutes."""
TAPBACKS = {"love": "❤️", "like": "👍", "dislike": "👎", "laugh": "😂", "emphasize": "‼️", "question": "❓"}
ATTACHMENT_MARK = "\ufffc"
SEND_METHODS = ("apple-script", "private-api")
# AppleScript's errors for a wrong value, no such chat, and no permission. Others, such as its timeout, prove nothing.
_NEVER_SENT = re.compile(r"Private API (?:is not enabled|Helper is not connected)|(?<=\()-17(?:00|28|43)(?=\))")


def _send_method(given: str) -> str:
    if given.lower() not in SEND_METHODS:
        raise ValueError(f"must be one of: {', '.join(SEND_METHODS)}")
    return given.lower()


class IMessage(Provider):
    SOURCE = Source(key="imessage", name="iMessage", symbol="🔵")
    LIMITS = Limits(text=4_000)
    IS_BRIDGE = REPEATS_HISTORY = True
    SHORTEST = {"webhook_secret": 16}

    server_url: Annotated[Text, url_at()] = Field(title="Server address", description="The BlueBubbles server's.")
    password: Secret = Field(description="The BlueBubbles server's.")
    account: Text = Field(
        default="",
        title="The Mac's number or Apple ID",
        description="People are told to send their pairing code to it.",
    )
    webhook_secret: Secret = Field(
        description="Make one up, of 16 characters or more. End the webhook address with ?secret=IT"
    )
    send_method: Annotated[Text, AfterValidator(_send_method)] = Field(
        default=SEND_METHODS[0], description="Make it private-api if the server's Private API is on."
    )

    @classmethod
    def how_to_pair(cls, values: Mapping[str, str]) -> str:
        return (
            f"Send this code by iMessage to {cls.named(values, 'account', 'the account that the Mac is signed in to')}."
        )

    def verify(self, webhook: Webhook) -> None:
        # A + in a pasted secret arrives as a space.
        if not is_secret(str(webhook.query.get("secret", "")).replace(" ", "+"), self.webhook_secret.replace(" ", "+")):
            raise forged("The secret in the address is wrong.")

    def parse(self, webhook: Webhook) -> Iterable[Inbound | StatusReport]:
        is_message = webhook.json.get("type") in ("new-message", "updated-message", "message-send-error")
        return each_of([webhook.json.get("data")], _message_or_status) if is_message else []

    def send(self, address: Address, message: Outbound) -> str:
        body = {"chatGuid": address["chat"], "tempGuid": str(uuid.uuid4()), "message": message.text}
        url = self._url("message/text")
        answer = provider_requests.post_json(url, {}, body | {"method": self.send_method}, seconds=SEND_SECONDS)
        _require_sent(answer)
        return answer.message_id("BlueBubbles", "data", "guid")

    def fetch(self, message: Inbound, media: Media) -> bytes:
        return provider_requests.download(
            "BlueBubbles", self._url(f"attachment/{quote(media.reference, safe='')}/download"), {}
        )

    def completed(self, message: Inbound) -> Inbound:
        """A webhook does not say that a message is automatic or forwarded, or that a file is a link's preview."""
        url = f"{self._url('message/' + quote(message.message_id, safe=''))}&with=chats,attachments"
        with suppress(network.Unreached, network.Unanswered):
            for whole in each_of([provider_requests.ask("GET", url, {}, None).at("data")], _message):
                notes = [] if message.text or whole.media else whole.notes
                known = {"is_notice": whole.is_notice, "forwarded": whole.forwarded, "media": whole.media}
                return message.model_copy(update=known | {"notes": notes})
        return message

    def missed(self, since: datetime) -> Iterator[Inbound]:
        asked = {"with": ["chats", "attachments"], "after": int(since.timestamp() * 1000), "sort": "ASC", "limit": PAGE}
        for page in range(MOST_PAGES):
            answer = provider_requests.post_json(self._url("message/query"), {}, asked | {"offset": page * PAGE})
            answer.require_ok("BlueBubbles")
            yield from each_of(answer.at("data"), _message)
            if len(answer.at("data") or []) < PAGE:
                return

    def new_address(self, webhook: Webhook) -> str | None:
        address = str(webhook.json.get("data")).rstrip("/")
        return address if webhook.json.get("type") == "new-server" and address != self.server_url else None

    def _url(self, path: str) -> str:
        return f"{self.server_url}/api/v1/{path}?{urlencode({'password': self.password})}"


def _require_sent(answer: Answer) -> None:
    """Every failure is a 500. So is its own time running out, after which the message may still go."""
    said = str(answer.at("error", "message") or "")
    if answer.reply.status == 404 and not answer.json:
        raise Throttled("BlueBubbles is not at its address. Its tunnel may be down, or have a new one.")
    if answer.reply.status == 500 and answer.at("data", "error"):
        raise Rejected(_not_sent(answer.at("data", "error")))
    if answer.reply.status == 500 and (found := _NEVER_SENT.search(said)):
        raise Rejected(f"BlueBubbles could not send it ({found[0]}). An admin can check “Send method” in Settings.")
    answer.require_ok("BlueBubbles", said)


def _not_sent(error: object) -> str:
    return f"Messages could not send it. (Error {str(error)[:20]})"


def _message_or_status(data: dict[str, Any]) -> Iterator[Inbound | StatusReport]:
    if not data.get("isFromMe"):
        yield from _message(data)
    elif data.get("error"):
        reason = _not_sent(data["error"])
        yield StatusReport(message_id=data["guid"], recipient=_sender(data), status="failed", reason=reason)
    elif data.get("dateRead") or data.get("dateDelivered"):
        status: MessageStatus = "read" if data.get("dateRead") else "delivered"
        yield StatusReport(message_id=data["guid"], recipient=_sender(data), status=status)


def _sender(data: dict[str, Any]) -> Identities:
    return {"handle": data["handle"]["address"].lower()} if data.get("handle") else {}


def _message(data: dict[str, Any]) -> Iterator[Inbound]:
    if data.get("isFromMe") or not data.get("handle") or data.get("itemType"):
        return
    # An update comes without its chat. The new message, or the catch-up, has it.
    chat = data["chats"][0]["guid"] if data.get("chats") else ""
    # A group's guid has + in the middle. The sender of an SMS can be forged.
    is_direct = not chat or (";-;" in chat and not chat.startswith("SMS;"))
    if not is_direct or data["handle"].get("service", "iMessage") != "iMessage":
        return
    files = [(each["guid"], each.get("transferState")) for each in data.get("attachments") or []]
    if not (can_differ := bool(data.get("dateEdited") or files)) and not chat:
        return
    media = [
        Media(reference=each["guid"], name=each.get("transferName") or "file", media_type=each.get("mimeType") or "")
        for each in data.get("attachments") or []
        if not each.get("hideAttachment")
    ]
    words, quoted = (data.get("text") or "").replace(ATTACHMENT_MARK, "").strip(), data.get("threadOriginatorGuid")
    if reacted_to := data.get("associatedMessageGuid"):
        if data.get("associatedMessageType") not in TAPBACKS:
            return
        words, quoted = TAPBACKS[data["associatedMessageType"]], re.split("[/:]", reacted_to)[-1]
    yield Inbound(
        message_id=data["guid"],
        sender=_sender(data),
        sender_label=data["handle"]["address"],
        copy_id=ids.digest(chat, data.get("dateEdited"), files) if can_differ else "",
        edited_at=_time(data["dateEdited"]) if data.get("dateEdited") else None,
        address={"chat": chat} if chat else {},
        sent_at=_time(data["dateCreated"]),
        text=words,
        notes=[] if words or media else [placeholder("no text")],
        quotes=[quoted] if quoted else [],
        is_reaction=bool(reacted_to),
        is_notice=any(map(data.get, ("isAutoReply", "isSystemMessage", "isServiceMessage"))),
        forwarded=bool(data.get("isForward")),
        media=media,
    )


def _time(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, UTC)


PROVIDER = IMessage
