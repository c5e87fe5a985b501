"""Slack, as an app in the person's direct messages."""

import hmac
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import partial
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from pydantic import Field

from threadbox.channels import provider_requests
from threadbox.channels.formatting import spans
from threadbox.channels.outbound.message_parts import Limits
from threadbox.channels.provider import ROOT, Provider, Rejected, RootGone, Throttled, holds_connections
from threadbox.channels.provider_requests import Answer
from threadbox.channels.providers.slack import slack_blocks, slack_events
from threadbox.channels.webhook import Webhook, each_of, forged, is_secret
from threadbox.common import clock, text
from threadbox.model.files import Attachment
from threadbox.model.messages import Address, Inbound, Media, Outbound, Source
from threadbox.outside import network
from threadbox.outside.destination_rules import origin
from threadbox.outside.setups import Secret, Text, url_at

API_HOSTS, FILE_HOSTS = ("slack.com",), ("files.slack.com",)
DOWNLOAD_HOSTS = ("*.slack.com", "slack-files.com", "*.slack-files.com", "*.slack-edge.com")
MOST_REDIRECTS = 4
MOST_SECONDS_OLD, UPLOAD_SECONDS = 300, 120
THREADS_LIVE_SECONDS = 30 * 86_400
SCOPES = ["chat:write", "commands", "files:read", "files:write", "im:history", "im:write"]
COMMANDS = {
    "/new": "Start a thread",
    "/plan": "Start a thread with a plan",
    "/inbox": "What waits for you",
    # Slack keeps /status for itself.
    "/threadbox-status": "What runs and waits",
    "/cancel": "Stop the latest thread's work",
}
OPEN_SOCKET = "apps.connections.open"
"""The only method that takes the app token."""
_REVOKED = (
    "invalid_auth",
    "not_authed",
    "token_revoked",
    "token_expired",
    "account_inactive",
    "not_allowed_token_type",
)
_MAY_HAVE_GONE = ("fatal_error", "internal_error")

Json = dict[str, Any]


class Slack(Provider):
    SOURCE = Source(key="slack", name="Slack", symbol="#️⃣")
    LIMITS = Limits(
        text=3_000,
        buttons=21,
        text_with_buttons=3_000,
        style=spans.STYLE,
        fence=spans.BLOCK,
        in_parts=True,
        ticks=True,
        threads=True,
        file_bytes=20 * 2**20,
    )
    IS_A_BOT = REPEATS_HISTORY = True
    STATUS_COMMAND = "/threadbox-status"

    bot_token: Secret = Field(description="From Install App. It starts with xoxb-.")
    app_token: Annotated[Secret, Field(min_length=0)] = Field(
        default="",
        repr=False,
        description="For a laptop: an app-level token with connections:write. It starts with xapp-.",
    )
    signing_secret: Annotated[Secret, Field(min_length=0)] = Field(
        default="", repr=False, description="For webhooks, as on AWS. From Basic Information."
    )
    api_url: Annotated[Text, url_at(*API_HOSTS)] = Field(default="https://slack.com/api", title="API address")

    @classmethod
    def how_to_pair(cls, values: Mapping[str, str]) -> str:
        return f"Send this code in a direct message to the app {values['bot']}, in the workspace {values['team']}."

    @classmethod
    def manifest(cls, webhook_url: str) -> str:
        def at(name: str) -> Json:
            return {} if holds_connections() else {name: webhook_url}

        features = {
            "app_home": {"messages_tab_enabled": True, "messages_tab_read_only_enabled": False},
            "bot_user": {"display_name": "Threadbox", "always_online": True},
            "slash_commands": [{"command": name, "description": does, **at("url")} for name, does in COMMANDS.items()],
        }
        settings = {
            "event_subscriptions": {"bot_events": ["message.im"], **at("request_url")},
            "interactivity": {"is_enabled": True, **at("request_url")},
            "socket_mode_enabled": holds_connections(),
        }
        about = {"display_information": {"name": "Threadbox"}, "oauth_config": {"scopes": {"bot": SCOPES}}}
        return json.dumps(about | {"features": features, "settings": settings}, indent=2)

    def register(self, webhook_url: str) -> dict[str, str]:
        needed, is_given = (
            ("app token", self.app_token) if holds_connections() else ("signing secret", self.signing_secret)
        )
        if not is_given:
            raise Rejected(f"Give the {needed} too, or nothing can arrive.")
        who = self.call("auth.test")
        if not who.at("bot_id"):
            raise Rejected("The bot token must be the app's own, which starts with xoxb-.")
        if holds_connections():
            self.socket_address()
        return {"bot": str(who.at("user")), "team": str(who.at("team"))}

    def socket_address(self) -> str:
        return str(self.call(OPEN_SOCKET).at("url"))

    def verify(self, webhook: Webhook) -> str | None:
        at = webhook.headers.get("x-slack-request-timestamp", "")
        if not re.fullmatch("[0-9]{1,12}", at) or abs(clock.now().timestamp() - int(at)) > MOST_SECONDS_OLD:
            raise forged("The request has no time, or is too old.")
        signature = hmac.new(self.signing_secret.encode(), f"v0:{at}:".encode() + webhook.body, "sha256").hexdigest()
        if not (self.signing_secret and is_secret(webhook.headers.get("x-slack-signature"), f"v0={signature}")):
            raise forged("The signature is wrong.")
        payload = _payload(webhook)
        return str(payload.get("challenge")) if payload.get("type") == "url_verification" else None

    def parse(self, webhook: Webhook) -> Iterable[Inbound]:
        return each_of([_payload(webhook)], slack_events.read)

    def written_by(self, user: str, since: datetime) -> list[Inbound]:
        """Slack gives up on an event after minutes, and a laptop sleeps for longer."""
        chat = self._chat_with(user)
        found = each_of(list(self._history(chat, since.timestamp())), partial(slack_events.read_message, chat))
        return sorted(found, key=lambda each: each.sent_at)

    def _chat_with(self, user: str) -> str:
        return self.call("conversations.open", users=user).message_id("Slack", "channel", "id")

    def _history(self, channel: str, since: float) -> Iterator[Json]:
        """A reply is listed only under its thread, which may have begun long before."""
        for message in self._every(
            "conversations.history", "messages", channel=channel, oldest=f"{since - THREADS_LIVE_SECONDS:.6f}"
        ):
            replies = []
            if float(message.get("latest_reply", 0)) > since:
                replies = list(
                    self._every(
                        "conversations.replies", "messages", channel=channel, ts=message["ts"], oldest=f"{since:.6f}"
                    )
                )
            yield from (each for each in [message, *replies] if float(each["ts"]) > since)

    def _every(self, method: str, name: str, **arguments: str) -> Iterator[Json]:
        cursor: str | None = ""
        while cursor is not None:
            page = self.call(method, limit=200, cursor=cursor, **arguments)
            yield from page.at(name) or []
            cursor = page.at("response_metadata", "next_cursor") or None

    def send(self, address: Address, message: Outbound) -> str:
        channel, _, root = address.get(ROOT, address["user"]).partition(":")
        as_written = {"mrkdwn": False, "unfurl_links": False, "unfurl_media": False}
        answer = self.call(
            "chat.postMessage", channel=channel, thread_ts=root, **slack_blocks.content(message), **as_written
        )
        return f"{answer.message_id('Slack', 'channel')}:{answer.message_id('Slack', 'ts')}"

    def redraw(self, message_id: str, message: Outbound) -> None:
        channel, _, stamp = message_id.partition(":")
        self.call("chat.update", channel=channel, ts=stamp, **slack_blocks.content(message))

    def send_file(self, address: Address, file: Attachment, content: bytes) -> str:
        channel, _, root = address.get(ROOT, "").partition(":")
        try:
            channel = channel or self._chat_with(address["user"])
            place = self.call("files.getUploadURLExternal", filename=file.name, length=len(content))
            provider_requests.require_own_host(url := str(place.at("upload_url")), self.api_url, FILE_HOSTS)
            provider_requests.ask("POST", url, {}, content, FILE_HOSTS, UPLOAD_SECONDS).require_ok("Slack")
        except network.Unanswered as error:
            # Nobody sees the file before the last step, so these are safe to try again.
            raise Throttled(str(error)) from None
        self.call(
            "files.completeUploadExternal", files=[{"id": place.at("file_id")}], channel_id=channel, thread_ts=root
        )
        return f"file:{place.at('file_id')}"

    def fetch(self, message: Inbound, media: Media) -> bytes:
        provider_requests.require_own_host(media.reference, self.api_url, FILE_HOSTS)
        url = media.reference
        for _ in range(MOST_REDIRECTS + 1):
            # The other hosts take a signed address, and need no token.
            takes_token = origin(url) == origin(media.reference) or origin(url).endswith(".slack.com")
            headers = {"authorization": f"Bearer {self.bot_token}"} if takes_token else {}
            reply = provider_requests.get_file(url, headers, DOWNLOAD_HOSTS)
            if not (300 <= reply.status < 400 and "location" in reply.headers):
                break
            url = urljoin(url, reply.headers["location"])
            provider_requests.require_own_host(url, self.api_url, DOWNLOAD_HOSTS)
        if not urlsplit(url).path.strip("/"):
            # That is the workspace's sign-in page, which must not be kept as the file.
            raise Rejected("Slack asked for a sign-in. Install the app again, with the scope files:read.")
        return provider_requests.content_of("Slack", reply)

    def call(self, method: str, /, **arguments: object) -> Answer:
        """As a form, which every method takes."""
        form = {
            name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            for name, value in arguments.items()
            if value != ""
        }
        token, secret = ("app token", self.app_token) if method == OPEN_SOCKET else ("bot token", self.bot_token)
        headers = {"authorization": f"Bearer {secret}", "content-type": "application/x-www-form-urlencoded"}
        answer = provider_requests.ask(
            "POST", f"{self.api_url}/{method}", headers, urlencode(form).encode(), API_HOSTS, network.TIMEOUT_SECONDS
        )
        answer.require_ok("Slack")
        if answer.at("ok") is True:
            return answer
        error = answer.at("error")
        if error in _REVOKED:
            raise Rejected(f"Slack refuses the {token} ({error}). Save a new one in Settings.")
        if error == "channel_not_found" and arguments.get("thread_ts"):
            raise RootGone("Slack no longer has this thread.")
        if error in ("ratelimited", "rate_limited", "service_unavailable"):
            raise Throttled("Slack asks for a pause.", answer.reply.retry_after)
        raise (network.Unanswered if not error or error in _MAY_HAVE_GONE else Rejected)(
            f"Slack answered: {text.cut(str(error), 100)}."
        )


def _payload(webhook: Webhook) -> Json:
    """An event is JSON. A command is a form, and a tap is JSON inside a form."""
    if webhook.body.lstrip().startswith(b"{"):
        return webhook.json
    form = dict(parse_qsl(webhook.body.decode(errors="replace"), keep_blank_values=True))
    return Webhook("POST", {}, {}, form["payload"].encode()).json if "payload" in form else form


PROVIDER = Slack
