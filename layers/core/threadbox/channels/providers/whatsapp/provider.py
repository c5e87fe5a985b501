"""WhatsApp, through Meta's Cloud API."""

import hmac
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Annotated, Any
from urllib.parse import quote

from pydantic import Field

from threadbox.channels import provider_requests, reply_parser
from threadbox.channels.formatting.button_titles import button_titles
from threadbox.channels.formatting.chat_formatting import Style
from threadbox.channels.outbound.message_parts import Limits
from threadbox.channels.provider import Provider, Rejected, Throttled, WindowClosed
from threadbox.channels.provider_requests import Answer
from threadbox.channels.webhook import Webhook, each_of, forged, is_secret, placeholder
from threadbox.common import text
from threadbox.common.unicode import well_formed
from threadbox.model.messages import (
    Address,
    Identities,
    Inbound,
    Media,
    MessageStatus,
    Outbound,
    Source,
    StatusReport,
)
from threadbox.outside.setups import Secret, Text, url_at

API_HOSTS = ("graph.facebook.com",)
MEDIA_HOSTS = ("lookaside.fbsbx.com",)
MEDIA_TYPES = ("image", "video", "audio", "document", "sticker")
MOST_BUTTONS, BUTTON_LENGTH, ROW_LENGTH = 3, 20, 24
WINDOW_CLOSED = 131047
NOT_NOW = {2, 4, 80007, 130429, 131016, 131056, 131057, 133004}
"""Rate limits, a service that is unavailable, and an account in maintenance."""
STATUSES: dict[str, MessageStatus] = {
    "sent": "sent",
    "delivered": "delivered",
    "read": "read",
    "played": "read",
    "failed": "failed",
}
_EXPLAINED = {
    WINDOW_CLOSED: "WhatsApp allows a reply only within 24 hours of the person's last message.",
    190: "The WhatsApp access token has expired.",
    131026: "WhatsApp cannot deliver to this number.",
}


class WhatsApp(Provider):
    SOURCE = Source(key="whatsapp", name="WhatsApp", symbol="🟢")
    # Ten minutes short of a day, for the time on the way.
    LIMITS = Limits(
        text=4_096,
        buttons=10,
        text_with_buttons=1_024,
        window=timedelta(hours=23, minutes=50),
        fence="```",
        style=Style(bold="*", italic="_", struck="~", code="`", fence="```", takes_marks=True),
    )

    phone_number_id: Text = Field(description="From API Setup. It is not the phone number.")
    phone_number: Text = Field(default="", description="People are told to send their pairing code to it.")
    app_secret: Secret
    verify_token: Secret = Field(description="Make one up, and give Meta the same.")
    access_token: Secret = Field(description="A system user's, which does not expire.")
    template: Text = Field(default="", description="For escalations after 24 hours. Its body has one variable.")
    template_language: Text = "en_US"
    api_url: Annotated[Text, url_at(*API_HOSTS)] = Field(
        default="https://graph.facebook.com/v26.0", title="API address"
    )

    @classmethod
    def how_to_pair(cls, values: Mapping[str, str]) -> str:
        return f"Send this code on WhatsApp to {cls.named(values, 'phone_number', 'the number of this Threadbox')}."

    def verify(self, webhook: Webhook) -> str | None:
        if webhook.method == "GET":
            query = webhook.query
            if query.get("hub.mode") != "subscribe" or not is_secret(
                query.get("hub.verify_token", ""), self.verify_token
            ):
                raise forged("The verify token is wrong.")
            return well_formed(str(query.get("hub.challenge", "")))
        signature = hmac.new(self.app_secret.encode(), webhook.body, "sha256").hexdigest()
        if not is_secret(webhook.headers.get("x-hub-signature-256"), f"sha256={signature}"):
            raise forged("The signature is wrong.")
        return None

    def parse(self, webhook: Webhook) -> Iterable[Inbound | StatusReport]:
        return each_of(webhook.json.get("entry"), lambda entry: each_of(entry["changes"], self._change))

    def _change(self, change: dict[str, Any]) -> Iterator[Inbound | StatusReport]:
        # One Meta app can have several numbers, and one webhook for all of them.
        if (
            change["field"] == "messages"
            and str(change["value"]["metadata"]["phone_number_id"]) == self.phone_number_id
        ):
            yield from each_of(
                change["value"].get("messages"), partial(_message, change["value"].get("contacts") or [])
            )
            yield from each_of(change["value"].get("statuses"), _status)

    def send(self, address: Address, message: Outbound) -> str:
        if not message.buttons:
            return self._send(address, "text", {"body": message.text})
        as_buttons = len(message.buttons) <= MOST_BUTTONS
        titles = button_titles(message.buttons, BUTTON_LENGTH if as_buttons else ROW_LENGTH)
        rows = [{"id": button.tap, "title": title} for button, title in zip(message.buttons, titles, strict=True)]
        action: dict[str, object] = {"button": "Choose", "sections": [{"rows": rows}]}
        if as_buttons:
            action = {"buttons": [{"type": "reply", "reply": row} for row in rows]}
        content = {"type": "button" if as_buttons else "list", "body": {"text": message.text}, "action": action}
        return self._send(address, "interactive", content)

    def send_template(self, address: Address, message: Outbound) -> str:
        if not self.template:
            raise Rejected(f"{_EXPLAINED[WINDOW_CLOSED]} To escalate later than that, an admin must set a template.")
        body = {"type": "body", "parameters": [{"type": "text", "text": message.text}]}
        template = {"name": self.template, "language": {"code": self.template_language}, "components": [body]}
        return self._send(address, "template", template)

    def fetch(self, message: Inbound, media: Media) -> bytes:
        answer = provider_requests.ask(
            "GET", f"{self.api_url}/{quote(media.reference, safe='')}", self._bearer, None, API_HOSTS
        )
        _require_ok(answer)
        provider_requests.require_own_host(url := str(answer.at("url")), self.api_url, MEDIA_HOSTS)
        return provider_requests.download("WhatsApp", url, self._bearer, [*API_HOSTS, *MEDIA_HOSTS])

    @property
    def _bearer(self) -> dict[str, str]:
        return {"authorization": f"Bearer {self.access_token}"}

    def _send(self, address: Address, kind: str, content: object) -> str:
        url = f"{self.api_url}/{quote(self.phone_number_id, safe='')}/messages"
        body = {"messaging_product": "whatsapp", **address, "type": kind, kind: content}
        answer = provider_requests.post_json(url, self._bearer, body, API_HOSTS)
        _require_ok(answer)
        return answer.message_id("WhatsApp", "messages", 0, "id")


def _identities(phone: str | None, user_id: str | None) -> Identities:
    return {kind: value for kind, value in {"phone": (phone or "").lstrip("+"), "user": user_id}.items() if value}


def _message(contacts: list[dict[str, Any]], message: dict[str, Any]) -> Iterator[Inbound]:
    sender = _identities(message.get("from"), message.get("from_user_id"))
    for contact in contacts:
        if reply_parser.is_same_sender(known := _identities(contact.get("wa_id"), contact.get("user_id")), sender):
            sender |= known
    address = {"to": f"+{sender['phone']}"} if "phone" in sender else {"recipient": sender["user"]}
    context, sent_at = message.get("context") or {}, datetime.fromtimestamp(int(message["timestamp"]), UTC)
    fields: dict[str, Any] = {
        "message_id": message["id"],
        "quotes": [context["id"]] if context.get("id") else [],
        "forwarded": bool(context.get("forwarded") or context.get("frequently_forwarded")),
    }
    match message:
        case {"type": "edit", "edit": {"original_message_id": original_id, "message": edited}}:
            # Only words can be edited. A picture comes again under another id.
            words = _content(edited).get("text")
            fields |= {"message_id": original_id, "copy_id": message["id"], "edited_at": sent_at, "text": words}
        case _:
            fields |= _content(message)
    if any(map(fields.get, ("text", "media", "notes"))):
        label = next(iter(address.values()))
        yield Inbound(sender=sender, sender_label=label, address=address, sent_at=sent_at, **fields)


def _content(message: dict[str, Any]) -> dict[str, Any]:
    kind = message.get("type")
    match kind, message.get(str(kind)):
        case "text", {"body": words}:
            return {"text": words}
        case "interactive", {"button_reply": {"id": tap, "title": words}} | {"list_reply": {"id": tap, "title": words}}:
            return {"text": words, "tap": tap}
        case "button", {"text": words}:
            return {"text": words}
        case "reaction", {"message_id": quoted, **reaction}:
            return {"text": reaction.get("emoji"), "quotes": [quoted], "is_reaction": True}
        case "system", {"body": words}:
            return {"text": words, "is_notice": True}
        case "revoke", _:
            return {"text": "A message was deleted in the chat. Its post stays.", "is_notice": True}
        case "system" | "request_welcome" | "ephemeral", _:
            return {}
        case "location", {"latitude": latitude, "longitude": longitude, **place}:
            return {"text": f"📍 {place.get('name') or 'A location'}: {latitude}, {longitude}"}
        case _, {"id": media_id, "mime_type": media_type, **media} if kind in MEDIA_TYPES:
            file = Media(reference=media_id, name=str(media.get("filename") or kind), media_type=media_type)
            return {"text": media.get("caption") or "", "media": [file]}
    return {"notes": [placeholder(kind)]}


def _status(status: dict[str, Any]) -> Iterator[StatusReport]:
    if reported := STATUSES.get(status["status"]):
        error = (status.get("errors") or [{}])[0]
        yield StatusReport(
            message_id=status["id"],
            recipient=_identities(status.get("recipient_id"), status.get("recipient_user_id")),
            status=reported,
            reason=_reason(error) if reported == "failed" else None,
            window_closed=reported == "failed" and error.get("code") == WINDOW_CLOSED,
        )


def _reason(error: dict[str, Any]) -> str:
    said = text.cut(str(error.get("title") or error.get("message") or "no reason given"), 200)
    return f"{_EXPLAINED.get(error.get('code', 0)) or f'WhatsApp refused it: {said}'} (Error {error.get('code')})"


def _require_ok(answer: Answer) -> None:
    """The code tells what is wrong. The HTTP status often does not."""
    code = answer.at("error", "code")
    if code in NOT_NOW:
        raise Throttled(_reason(answer.at("error")), timedelta(seconds=6))
    if code and answer.reply.status < 500:
        raise (WindowClosed if code == WINDOW_CLOSED else Rejected)(_reason(answer.at("error")))
    answer.require_ok("WhatsApp")


PROVIDER = WhatsApp
