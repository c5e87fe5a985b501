"""Telegram, through its Bot API."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Annotated, Any
from urllib.parse import quote

from pydantic import AfterValidator, Field
from urllib3 import encode_multipart_formdata

from threadbox.channels import provider_requests
from threadbox.channels.formatting import spans
from threadbox.channels.formatting.button_titles import button_titles
from threadbox.channels.formatting.split_markdown import units
from threadbox.channels.outbound.message_parts import Limits
from threadbox.channels.provider import Item, Provider, Rejected, Throttled, holds_connections
from threadbox.channels.provider_requests import Answer
from threadbox.channels.providers.telegram import telegram_updates
from threadbox.channels.webhook import Webhook, each_of, forged, is_secret
from threadbox.model.files import Attachment
from threadbox.model.messages import Address, Inbound, Media, Outbound, Source
from threadbox.outside import network
from threadbox.outside.setups import Secret, Text, url_at

API_HOSTS = ("api.telegram.org",)
TITLE_LENGTH, SIDE_BY_SIDE_LENGTH = 36, 24
UPLOAD_SECONDS, ACKNOWLEDGING_SECONDS = 120, 3
COMMANDS = {
    "new": "Start a thread",
    "plan": "Ask for a plan first",
    "inbox": "What waits for you",
    "status": "What runs and waits",
    "cancel": "Stop this chat's work",
}
REVOKED = "Telegram refuses the bot token. Get a new one from @BotFather, and save it in Settings."
TAKEN = (
    "Another program is receiving this bot's messages, so some do not arrive here. Give each Threadbox its own bot."
    " If this server last ran with --webhooks, save the token again."
)
_EXPLAINED = {401: REVOKED, 404: REVOKED, 403: telegram_updates.BLOCKED, 409: TAKEN}
_ENTITIES = {spans.BOLD: "bold", spans.ITALIC: "italic", spans.STRUCK: "strikethrough"}


def _token_in(pasted: str) -> str:
    """It goes into every address, so nothing else may."""
    if (found := re.search(r"[0-9]+:[\w-]+", pasted, re.ASCII)) is None:
        raise ValueError("must be the token that @BotFather gave you, which has digits, a colon and then letters")
    return found[0]


class Telegram(Provider):
    SOURCE = Source(key="telegram", name="Telegram", symbol="✈️")
    # Telegram takes 4,096, and a question's ending is added later.
    LIMITS = Limits(
        text=3_900,
        buttons=21,
        text_with_buttons=3_900,
        style=spans.STYLE,
        fence=spans.BLOCK,
        in_parts=True,
        ticks=True,
        file_bytes=20 * 2**20,
    )
    IS_A_BOT = True

    bot_token: Annotated[Secret, AfterValidator(_token_in)] = Field(
        repr=False, description="In Telegram, send /newbot to @BotFather, and paste the token that it gives you."
    )
    api_url: Annotated[Text, url_at(*API_HOSTS)] = Field(default="https://api.telegram.org", title="API address")

    @classmethod
    def how_to_pair(cls, values: Mapping[str, str]) -> str:
        return f"Scan this with your phone or open the link, and tap Start. Or send the code to @{values['bot']}."

    @classmethod
    def pairing_link(cls, values: Mapping[str, str]) -> str:
        return f"https://t.me/{quote(values['bot'])}?start="

    def register(self, webhook_url: str) -> dict[str, str]:
        name = self.call("getMe").at("result", "username")
        if not name:
            raise Rejected("What answers at that address is not Telegram.")
        self.call("setMyCommands", commands=[{"command": each, "description": does} for each, does in COMMANDS.items()])
        if holds_connections():
            self.call("deleteWebhook")
        else:
            # One at a time, so that messages arrive in order.
            hook = {"secret_token": self._webhook_secret, "max_connections": 1}
            self.call("setWebhook", url=webhook_url, allowed_updates=telegram_updates.KINDS, **hook)
        return {"bot": str(name)}

    def verify(self, webhook: Webhook) -> None:
        if not is_secret(webhook.headers.get("x-telegram-bot-api-secret-token"), self._webhook_secret):
            raise forged("The secret token is wrong.")

    def parse(self, webhook: Webhook) -> Iterable[Item]:
        return each_of([webhook.json], partial(telegram_updates.read, self._bot_id))

    def acknowledge(self, webhook: Webhook) -> None:
        """Until then the button shows a spinner. A tap that is too old for this is stored all the same."""
        if isinstance(tap := webhook.json.get("callback_query"), dict):
            with suppress(Rejected, network.Unreached, network.Unanswered):
                self.call("answerCallbackQuery", ACKNOWLEDGING_SECONDS, callback_query_id=tap.get("id"))

    def send(self, address: Address, message: Outbound) -> str:
        return self._id_in(self.call("sendMessage", chat_id=address["chat_id"], **_content(message)), address)

    def redraw(self, message_id: str, message: Outbound) -> None:
        bot_id, chat_id, number = message_id.split(":")
        # The same number in another bot's chat is another message.
        if bot_id == self._bot_id:
            self.call("editMessageText", chat_id=chat_id, message_id=int(number), **_content(message))

    def send_file(self, address: Address, file: Attachment, content: bytes) -> str:
        body, kind = encode_multipart_formdata(
            {"chat_id": address["chat_id"], "document": (file.name, content, file.media_type)}
        )
        answer = provider_requests.ask(
            "POST", self._url("sendDocument"), {"content-type": kind}, body, API_HOSTS, UPLOAD_SECONDS
        )
        return self._id_in(_checked(answer), address)

    def fetch(self, message: Inbound, media: Media) -> bytes:
        path = quote(str(self.call("getFile", file_id=media.reference).at("result", "file_path")))
        return provider_requests.download("Telegram", f"{self.api_url}/file/bot{self.bot_token}/{path}", {}, API_HOSTS)

    def call(self, method: str, seconds: float = network.TIMEOUT_SECONDS, /, **arguments: Any) -> Answer:
        return _checked(provider_requests.post_json(self._url(method), {}, arguments, API_HOSTS, seconds))

    def _url(self, method: str) -> str:
        return f"{self.api_url}/bot{self.bot_token}/{method}"

    def _id_in(self, answer: Answer, address: Address) -> str:
        return f"{self._bot_id}:{address['chat_id']}:{answer.message_id('Telegram', 'result', 'message_id')}"

    @property
    def _bot_id(self) -> str:
        return self.bot_token.partition(":")[0]

    @property
    def _webhook_secret(self) -> str:
        return hashlib.sha256(f"threadbox webhook {self.bot_token}".encode()).hexdigest()


def _checked(answer: Answer) -> Answer:
    status = answer.reply.status
    if isinstance(seconds := answer.at("parameters", "retry_after"), int):
        raise Throttled("Telegram asks for a pause.", timedelta(seconds=min(seconds, 86_400)))
    if status in _EXPLAINED and answer.at("ok") is False:
        raise Rejected(_EXPLAINED[status])
    answer.require_ok("Telegram", answer.at("description"))
    return answer


def _content(message: Outbound) -> dict[str, Any]:
    """With no parse mode, so no character means anything. A preview would have Telegram fetch an agent's links."""
    words, entities = "", []
    for text, marks in spans.spans(message.text):
        # Code can be inside nothing else.
        kinds = (
            ["pre"]
            if spans.BLOCK in marks
            else ["code"]
            if spans.CODE in marks
            else sorted(_ENTITIES[each] for each in marks)
        )
        entities += [{"type": kind, "offset": units(words), "length": units(text)} for kind in kinds]
        words += text
    titles = button_titles(message.buttons, TITLE_LENGTH) if message.buttons else []
    keys = [{"text": title, "callback_data": button.tap} for button, title in zip(message.buttons, titles, strict=True)]
    rows = (
        [keys] if keys and sum(map(len, titles)) <= SIDE_BY_SIDE_LENGTH and len(keys) <= 3 else [[key] for key in keys]
    )
    no_preview = {"link_preview_options": {"is_disabled": True}}
    return {"text": words, "entities": entities, "reply_markup": {"inline_keyboard": rows}, **no_preview}


PROVIDER = Telegram
