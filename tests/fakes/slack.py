"""Slack's Web API, events and Socket Mode, held to their documented rules."""

# Its methods have the provider's own names.
# ruff: noqa: N802

import hmac
import html
import json
import re
import threading
from contextlib import suppress
from urllib.parse import parse_qsl, urlencode

import httpx2
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.fakes.channel import Channel, Shown, new_id
from tests.support.actor import eventually
from tests.support.ports import unused_port
from threadbox.common import clock

USER, DIRECT = "U0ROBIN", "D0ROBIN"
SLACKS_OWN_COMMANDS = "/active /apps /archive /away /dm /invite /join /leave /me /mute /remind /search /status /topic"
SCOPE_OF = {
    "chat.postMessage": "chat:write",
    "chat.update": "chat:write",
    "conversations.open": "im:write",
    "conversations.history": "im:history",
    "conversations.replies": "im:history",
    "files.getUploadURLExternal": "files:write",
    "files.completeUploadExternal": "files:write",
}


def refusal(error):
    return 200, {"ok": False, "error": error}


def ok(**fields):
    return 200, {"ok": True, **fields}


class Slack(Channel):
    NAME = "slack"

    def __init__(self, place):
        super().__init__(place)
        self.tokens = {"bot_token": "xoxb-the-bot-token", "app_token": "xapp-the-app-token"}
        self.settings = {**self.tokens, "signing_secret": "the-signing-secret", "api_url": f"{self.url}/api"}
        self.direct, self.throttles_history, self.files_at = DIRECT, False, "/signed/{}"
        self.manifest, self.history, self.files, self._uploads = None, [], {}, {}
        self.sockets, self.acknowledged, self.other_connections, self._stamps = [], set(), 0, set()
        self._socket_server = serve(self._hold, "127.0.0.1", unused_port())

    def __enter__(self):
        threading.Thread(target=self._socket_server.serve_forever, daemon=True).start()
        return super().__enter__()

    def __exit__(self, *problem):
        self.drop_connections()
        self._socket_server.shutdown()
        super().__exit__(*problem)

    def set_up(self, admin):
        self.install(next(each["manifest"] for each in admin.list_channels()["items"] if each["channel"] == "slack"))
        return super().set_up(admin)

    def install(self, manifest):
        self.manifest = json.loads(manifest)
        settings, features = self.manifest["settings"], self.manifest["features"]
        assert "message.im" in settings["event_subscriptions"]["bot_events"]
        assert features["app_home"] == {"messages_tab_enabled": True, "messages_tab_read_only_enabled": False}
        urls = [settings[each].get("request_url") for each in ("event_subscriptions", "interactivity")]
        urls += [each.get("url") for each in features["slash_commands"]]
        assert not {each["command"] for each in features["slash_commands"]} & set(SLACKS_OWN_COMMANDS.split())
        assert set(urls) == {None if settings["socket_mode_enabled"] else f"{self.place.url}/webhooks/slack"}

    def answer(self, request):
        place, _, name = request.path[1:].partition("/")
        if place == "upload":
            assert len(request.body) == self._uploads[name][1]
            self.files[name] = request.body
            return 200, b"OK"
        if place == "signed":
            return 200, self.files[name]
        if not place:
            return 200, b"<html>Sign in</html>", {"content-type": "text/html"}
        token = self.tokens["app_token" if name == "apps.connections.open" else "bot_token"]
        if request.headers["authorization"] != f"Bearer {token}":
            return refusal("invalid_auth")
        if place == "files":
            return 302, b"", {"location": f"/?redir={name}"}
        if place == "download":
            return 302, b"", {"location": self.files_at.format(name)}
        assert name not in SCOPE_OF or SCOPE_OF[name] in self.manifest["oauth_config"]["scopes"]["bot"]
        assert request.headers["content-type"] == "application/x-www-form-urlencoded"
        return getattr(self, name.replace(".", "_"))(**dict(parse_qsl(request.body.decode())))

    def auth_test(self):
        return ok(team="Acme", user="threadbox", team_id="T0ACME", user_id="U0BOT", bot_id="B0BOT")

    def apps_connections_open(self):
        return ok(url=f"ws://127.0.0.1:{self._socket_server.socket.getsockname()[1]}/link/?ticket={new_id()}")

    def chat_postMessage(self, channel, mrkdwn, unfurl_links, unfurl_media, thread_ts=None, **content):
        assert {mrkdwn, unfurl_links, unfurl_media} == {"false"}
        if channel[0] != "U" and channel != self.direct:
            return refusal("channel_not_found")
        shown = Shown(self._stamp(), "", self.direct, thread=thread_ts)
        _fill(shown, **content)
        # A reply's own time is no thread's.
        assert not any(each["ts"] == thread_ts and "thread_ts" in each for each in self.history)
        self.history.append(
            {"ts": shown.id, "bot_id": "B0BOT", "text": "Ours"} | ({"thread_ts": thread_ts} if thread_ts else {})
        )
        return self.take(shown, ok(channel=self.direct, ts=shown.id))

    def chat_update(self, channel, ts, **content):
        if (shown := next((each for each in self.shown if (each.chat, each.id) == (channel, ts)), None)) is None:
            return refusal("message_not_found")
        _fill(shown, **content)
        return ok(channel=channel, ts=ts)

    def conversations_open(self, users):
        return ok(channel={"id": self.direct if users == USER else f"D{users}"})

    def conversations_history(self, channel, oldest, limit, cursor="0"):
        if channel != self.direct:
            return refusal("channel_not_found")
        if self.throttles_history:
            return 429, {"ok": False, "error": "ratelimited"}

        def with_replies(message):
            replies = [each["ts"] for each in self.history if each.get("thread_ts") == message["ts"]]
            return message | ({"thread_ts": message["ts"], "latest_reply": max(replies)} if replies else {})

        found = [
            with_replies(each)
            for each in self.history[::-1]
            if "thread_ts" not in each and float(each["ts"]) > float(oldest)
        ]
        end = int(cursor) + 2
        return ok(messages=found[int(cursor) : end], response_metadata={"next_cursor": str(end) if found[end:] else ""})

    def conversations_replies(self, channel, ts, oldest, limit):
        replies = [each for each in self.history if each.get("thread_ts") == ts and float(each["ts"]) > float(oldest)]
        return ok(messages=[*(each for each in self.history if each["ts"] == ts), *replies])

    def files_getUploadURLExternal(self, filename, length):
        assert int(length) > 0
        self._uploads[file_id := f"F{new_id()}"] = (filename, int(length))
        return ok(upload_url=f"{self.url}/upload/{file_id}", file_id=file_id)

    def files_completeUploadExternal(self, files, channel_id, thread_ts=None):
        [file_id] = [each["id"] for each in json.loads(files)]
        assert channel_id == DIRECT
        shown = Shown(self._stamp(), self._uploads.pop(file_id)[0], DIRECT, thread=thread_ts, file=self.files[file_id])
        return self.take(shown, ok(files=[{"id": file_id}]))

    def _stamp(self):
        moment = round(clock.now().timestamp() * 1e6)
        while moment in self._stamps:
            moment += 1
        self._stamps.add(moment)
        return f"{moment // 10**6}.{moment % 10**6:06d}"

    def file(self, name, content):
        self.files[file_id := f"F{new_id()}"] = content
        urls = {"url_private": f"{self.url}/files/{file_id}", "url_private_download": f"{self.url}/download/{file_id}"}
        return {"id": file_id, "name": name, "mimetype": "image/png", **urls}

    def with_a_picture(self, text="", *, is_there=True, **details):
        file = self.file("picture.png", b"pixels") | ({} if is_there else {"url_private_download": f"{self.url}/"})
        return self.webhook_for(text, subtype="file_share", files=[file], **details)

    def webhook_for(self, text, quoting=None, tap=None, sender=USER, **content):
        """Slack has no quotes. The nearest that a person can do is to reply in that message's thread."""
        if tap:
            on = {"type": "message", "channel_id": DIRECT, "message_ts": quoting.id, "thread_ts": quoting.thread}
            action = {"type": "button", "value": quoting.buttons[tap], "action_ts": self._stamp()}
            return {"type": "block_actions", "user": {"id": sender}, "container": on, "actions": [action]}
        if text.startswith("/"):
            command, _, words = text.partition(" ")
            assert command in [each["command"] for each in self.manifest["features"]["slash_commands"]]
            return {"command": command, "text": words, "user_id": sender, "channel_id": "C0ANY", "trigger_id": new_id()}
        message = {
            "type": "message",
            "user": sender,
            "ts": self._stamp(),
            "text": html.escape(text, quote=False),
        } | content
        self.history.append(message := message | ({"thread_ts": quoting.thread or quoting.id} if quoting else {}))
        return _event(message)

    def edit_of(self, webhook, text):
        before, at = webhook["event"], self._stamp()
        after = before | {"text": html.escape(text, quote=False), "edited": {"user": USER, "ts": at}}
        return _event(
            {"type": "message", "subtype": "message_changed", "ts": at, "message": after, "previous_message": before}
        )

    def forward(self, text):
        return self.webhook_for(
            "", attachments=[{"is_share": True, "is_msg_unfurl": True, "author_name": "Kim", "text": text}]
        )

    def _hold(self, socket):
        self.sockets.append(socket)
        with suppress(ConnectionClosed):
            socket.send(json.dumps({"type": "hello", "num_connections": len(self.sockets) + self.other_connections}))
            for message in socket:
                self.acknowledged.add(json.loads(message)["envelope_id"])
        self.sockets.remove(socket)

    def drop_connections(self):
        for each in list(self.sockets):
            each.close()

    def offer(self, payload):
        """Over the socket. Returns the id that acknowledges it."""
        kind = "slash_commands" if "command" in payload else "events_api" if "event" in payload else "interactive"
        envelope = {"envelope_id": new_id(), "type": kind, "payload": payload}
        eventually(lambda: self.sockets[-1:])[0].send(json.dumps(envelope))
        return envelope["envelope_id"]

    def signature(self, at, body):
        return (
            "v0=" + hmac.new(self.settings["signing_secret"].encode(), f"v0:{at}:{body}".encode(), "sha256").hexdigest()
        )

    def deliver(self, payload, forged=False, seconds_ago=0):
        if self.manifest and self.manifest["settings"]["socket_mode_enabled"]:
            envelope_id = self.offer(payload)
            eventually(lambda: envelope_id in self.acknowledged)
            return httpx2.Response(200)
        form = payload if "command" in payload else {"payload": json.dumps(payload)} if "actions" in payload else None
        body, at = urlencode(form) if form else json.dumps(payload), str(int(clock.now().timestamp()) - seconds_ago)
        kind = {"content-type": "application/x-www-form-urlencoded"} if form else {}
        return self.post(
            body,
            {"x-slack-request-timestamp": at, "x-slack-signature": self.signature(at, body + "forged" * forged)} | kind,
        )


def _event(message):
    return {
        "type": "event_callback",
        "event_id": f"Ev{new_id()}",
        "event": message | {"channel": DIRECT, "channel_type": "im"},
    }


def _fill(shown, text, blocks, parse):
    assert text
    assert not re.search("[<>]", text)
    assert parse == "none"
    assert len(blocks) < 13_000
    rich, *actions = json.loads(blocks)
    assert rich["type"] == "rich_text"
    assert all(each["elements"] for each in [rich, *rich["elements"], *actions])
    shown.text, shown.styled = "", []
    for section in rich["elements"]:
        for each in section["elements"]:
            words = each[{"text": "text", "link": "url"}[each["type"]]]
            assert words
            shown.text += words
            shown.styled += [
                (style, words)
                for style in (["pre"] if section["type"] == "rich_text_preformatted" else each.get("style", []))
            ]
    buttons = [each for block in actions for each in block["elements"]]
    assert all(each["text"]["type"] == "plain_text" and 0 < len(each["text"]["text"]) <= 75 for each in buttons)
    shown.buttons = {each["text"]["text"]: each["value"] for each in buttons}
    assert len({each["action_id"] for each in buttons}) == len(shown.buttons) == len(buttons) <= 25
