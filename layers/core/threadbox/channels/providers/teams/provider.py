"""Microsoft Teams, as a single-tenant Bot Framework bot."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Annotated, Any
from urllib.parse import quote

from pydantic import Field

from threadbox.channels import provider_requests
from threadbox.channels.formatting.chat_formatting import PLAIN, Style, formatted
from threadbox.channels.formatting.html_text import markdown_of
from threadbox.channels.outbound.message_parts import Limits
from threadbox.channels.provider import Provider
from threadbox.channels.providers.teams import bot_framework
from threadbox.channels.webhook import Webhook, each_of, forged, placeholder
from threadbox.common import clock, ids, text
from threadbox.model.messages import Address, Inbound, Media, Outbound, Source
from threadbox.outside.setups import Secret, Text, url_at

SERVICE_HOSTS = ("smba.trafficmanager.net", "*.botframework.com", "*.teams.microsoft.com")
PICTURE_HOSTS = (*SERVICE_HOSTS, "*.asm.skype.com")
FILE_HOSTS = ("*.sharepoint.com",)
FILE = "application/vnd.microsoft.teams.file.download.info"
TAKES_NOTHING_ON = (401, 412, 429, 502, 503)
STYLE = Style(
    bold="**",
    italic="*",
    code="`",
    fence="```",
    link="[{words}]({url})",
    line_end="  ",
    takes_marks=True,
    is_markdown=True,
)
"""A bot's Markdown has no headings or tables."""
_QUOTED = re.compile(r'schema\.skype\.com/Reply"[^>]{0,200}?itemid="([^"]{1,100})"')
_FORWARD = 'itemtype="http://schema.skype.com/Forward"'
_QUOTE_MARK = re.compile(r'<quoted messageId="([^"]{1,100})"\s*/>')


class Teams(Provider):
    SOURCE = Source(key="teams", name="Teams", symbol="🟣")
    HAS_SHARED_CHATS = True
    # A message may take 80 KB as UTF-16, with its JSON around it.
    LIMITS = Limits(text=25_000, buttons=6, text_with_buttons=4_000, style=STYLE)

    app_id: Text = Field(description="The bot's Microsoft App ID.")
    tenant_id: Text = Field(description="Messages from any other tenant are refused.")
    app_secret: Secret = Field(description="A client secret's value.")
    bot_name: Text = Field(
        default="", description="As Teams lists it. People are told to send their pairing code to it."
    )
    openid_url: Annotated[Text, url_at(*bot_framework.KEY_HOSTS)] = Field(
        default="https://login.botframework.com/v1/.well-known/openidconfiguration", title="OpenID address"
    )
    login_url: Annotated[Text, url_at(*bot_framework.LOGIN_HOSTS)] = Field(
        default="https://login.microsoftonline.com", title="Sign-in address"
    )

    @classmethod
    def how_to_pair(cls, values: Mapping[str, str]) -> str:
        return f"Send this code in Teams, in a personal chat, to {cls.named(values, 'bot_name', 'the Threadbox bot')}."

    def verify(self, webhook: Webhook) -> None:
        scheme, _, token = webhook.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise forged("The request has no bearer token.")
        bot_framework.check_token(token, webhook.json, self.app_id, self.openid_url)
        match webhook.json:
            case {"channelData": {"tenant": {"id": tenant_id}}} | {"conversation": {"tenantId": tenant_id}}:
                if str(tenant_id).lower() == self.tenant_id.lower():
                    return
        raise forged("The activity is from another tenant.")

    def parse(self, webhook: Webhook) -> Iterable[Inbound]:
        match webhook.json:
            case {"type": "message"} | {"type": "messageUpdate", "channelData": {"eventType": "editMessage"}}:
                return each_of([webhook.json], _message)
        return []

    def send(self, address: Address, message: Outbound) -> str:
        conversation = quote(address["conversation"], safe="")
        url = f"{address['service_url'].rstrip('/')}/v3/conversations/{conversation}/activities"
        content = _card(message) if message.buttons else {"textFormat": "markdown", "text": message.text}
        activity = {"type": "message", "from": {"id": address["bot"]}, "conversation": {"id": address["conversation"]}}
        answer = provider_requests.post_json(url, self._bearer(), activity | content, SERVICE_HOSTS)
        if answer.reply.status == 401:
            bot_framework.forget_own_token()
        answer.require_ok("Teams", answer.at("error", "code"), retry_on=TAKES_NOTHING_ON)
        return f"{address['conversation']}/{answer.message_id('Teams', 'id')}"

    def fetch(self, message: Inbound, media: Media) -> bytes:
        kind, _, url = media.reference.partition(" ")
        if kind == "file":
            # Its address is the only key that it needs.
            return provider_requests.download("SharePoint", url, {}, FILE_HOSTS)
        provider_requests.require_own_host(url, message.address["service_url"], PICTURE_HOSTS)
        return provider_requests.download("Teams", url, self._bearer(), PICTURE_HOSTS)

    def _bearer(self) -> dict[str, str]:
        url = f"{self.login_url}/{quote(self.tenant_id, safe='')}/oauth2/v2.0/token"
        return {"authorization": f"Bearer {bot_framework.own_token(url, self.app_id, self.app_secret)}"}


def _message(activity: dict[str, Any]) -> Iterator[Inbound]:
    sender, bot, conversation = activity["from"], activity["recipient"]["id"], activity["conversation"]["id"]
    if sender["id"] == bot:
        return
    personal = activity["conversation"].get("conversationType") == "personal"
    attachments = activity.get("attachments") or []
    media = list(each_of(attachments, _media))
    match activity.get("value"):
        case {"tap": tap, "label": words}:
            pass
        case _:
            tap, words = None, _words(activity)
    markup = " ".join(str(each.get("content")) for each in attachments if each.get("contentType") == "text/html")
    # In a channel, replyToId is only the post that the thread hangs from.
    replied_to = [activity["replyToId"]] if personal and activity.get("replyToId") else []
    quoted = [*_QUOTE_MARK.findall(activity.get("text") or ""), *_QUOTED.findall(markup), *replied_to]
    # The text can lack a forward's words, and never says which they are.
    if forwarded := _FORWARD in markup:
        words = markdown_of(markup)
    sent_at = datetime.fromisoformat(activity["timestamp"]).astimezone(UTC) if "timestamp" in activity else clock.now()
    is_edit = activity["type"] == "messageUpdate"
    yield Inbound(
        message_id=f"{conversation}/{activity['id']}",
        copy_id=ids.digest(activity.get("timestamp"), words) if is_edit else "",
        edited_at=sent_at if is_edit else None,
        forwarded=forwarded,
        sender={kind: sender[field] for kind, field in [("user", "id"), ("entra", "aadObjectId")] if sender.get(field)},
        sender_label=sender.get("name") or "A Teams account",
        chat="" if personal else conversation,
        address={"service_url": activity["serviceUrl"], "conversation": conversation, "bot": bot},
        sent_at=sent_at,
        text=words,
        notes=[] if words or media else [placeholder("no text")],
        quotes=[f"{conversation}/{each}" for each in quoted[:1]],
        tap=tap,
        media=media,
    )


def _words(activity: dict[str, Any]) -> str:
    words = _QUOTE_MARK.sub("", activity.get("text") or "")
    for entity in activity.get("entities") or []:
        match entity:
            case {"type": "mention", "text": str(markup), "mentioned": {"id": mentioned}} if markup:
                name = "@" + html.unescape(markup.removeprefix("<at>").removesuffix("</at>"))
                words = words.replace(markup, "" if mentioned == activity["recipient"]["id"] else name)
    return words.replace("&nbsp;", " ").strip()


def _media(attachment: dict[str, Any]) -> Iterator[Media]:
    kind = attachment["contentType"]
    if kind == FILE:
        yield Media(reference=f"file {attachment['content']['downloadUrl']}", name=attachment["name"], media_type="")
    elif kind.startswith("image/"):
        name = attachment.get("name") or "image"
        yield Media(reference=f"picture {attachment['contentUrl']}", name=name, media_type=kind.replace("*", "png"))


def _card(message: Outbound) -> dict[str, Any]:
    """The text is inside the card, because Teams turns text beside a card into a second message."""
    # A TextBlock is a Markdown without code, which would swallow some of a command's characters. A TextRun is not.
    is_exact = message.shows_action or "`" in message.text or "~~~" in message.text
    font = {"fontType": "Monospace"} if message.shows_action else {}
    exact = [
        {"type": "RichTextBlock", "spacing": "None", "inlines": [{"type": "TextRun", "text": line or " ", **font}]}
        for line in (message.text if message.shows_action else formatted(message.text, PLAIN)).split("\n")
    ]
    card = {
        "type": "AdaptiveCard",
        "version": "1.4",
        "body": exact if is_exact else [{"type": "TextBlock", "text": message.text, "wrap": True}],
        "actions": [
            {"type": "Action.Submit", "title": each.label, "data": {"tap": each.tap, "label": each.label}}
            for each in message.buttons
        ],
    }
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
    return {"summary": text.preview(message.text), "attachments": [attachment]}


PROVIDER = Teams
