"""Telegram's Bot API, held to its documented rules. It calls the webhook if one is set, and is polled otherwise."""

# Its methods have the provider's own names.
# ruff: noqa: N802

import email
import email.policy
import itertools
import json
import re
import threading

import httpx2

from tests.fakes.channel import Channel, Shown, new_id, utf16_units
from tests.fakes.loopback import HANG_UP
from tests.support.actor import eventually
from threadbox.common import clock

USER = 700100200
TOKEN = "123456789:AAthe-bot-token_0123456789abcdefghijk"
# Numbers go on across fakes, as they would for the one bot that they all play.
_numbers = itertools.count(1_000)


def refusal(status, description, **parameters):
    return status, {"ok": False, "error_code": status, "description": description, "parameters": parameters}


def ok(result):
    return 200, {"ok": True, "result": result}


class Telegram(Channel):
    NAME = "telegram"

    def __init__(self, place):
        super().__init__(place)
        self.settings = {"bot_token": TOKEN, "api_url": self.url}
        self.token, self.hook, self.kinds, self.commands = TOKEN, None, None, []
        self.files, self.open_taps, self.unconfirmed = {}, set(), []
        self.has_another_poller, self.forgets_confirmations, self.hangs_up = False, 0, 0
        self._changed, self._latest_poll = threading.Condition(self._lock), 0

    def answer(self, request):
        is_file, token, method = re.fullmatch(r"(/file)?/bot([^/]+)/(.+)", request.path).groups()
        if token != self.token:
            return refusal(401, "Unauthorized")
        if is_file:
            return 200, self.files[method.removeprefix("documents/")]
        return self.sendDocument(request) if method == "sendDocument" else getattr(self, method)(**request.json)

    def getMe(self):
        return ok({"id": 123456789, "is_bot": True, "first_name": "Threadbox", "username": "robins_bot"})

    def setMyCommands(self, commands):
        assert all(re.fullmatch("[a-z0-9_]{1,32}", each["command"]) and each["description"] for each in commands)
        self.commands = [each["command"] for each in commands]
        return ok(True)

    def setWebhook(self, url, secret_token, allowed_updates, max_connections=40):
        assert re.fullmatch(r"[\w-]{1,256}", secret_token)
        assert 1 <= max_connections <= 100
        assert url == f"{self.place.url}/webhooks/telegram"
        self.hook, self.kinds = secret_token, allowed_updates
        return ok(True)

    def deleteWebhook(self):
        self.hook = None
        return ok(True)

    def getUpdates(self, timeout, allowed_updates, offset=0):
        self.kinds, self._latest_poll = allowed_updates, self._latest_poll + 1
        this_poll = self._latest_poll
        if offset and self.forgets_confirmations:
            self.forgets_confirmations -= 1
        else:
            self.unconfirmed = [each for each in self.unconfirmed if each["update_id"] >= offset]
        self._changed.notify_all()
        self._changed.wait_for(lambda: self.unconfirmed or self._latest_poll != this_poll, min(timeout, 1))
        if self.hook or self.has_another_poller or self._latest_poll != this_poll:
            return refusal(409, "Conflict: terminated by other getUpdates request")
        if self.unconfirmed and self.hangs_up:
            self.hangs_up -= 1
            return HANG_UP
        return ok(self.unconfirmed[:100])

    def answerCallbackQuery(self, callback_query_id):
        if callback_query_id not in self.open_taps:
            return refusal(400, "Bad Request: query is too old and response timeout expired or query ID is invalid")
        self.open_taps.remove(callback_query_id)
        return ok(True)

    def sendMessage(self, chat_id, **content):
        shown = Shown(str(next(_numbers)), "", str(chat_id))
        _fill(shown, **content)
        return self.take(shown, ok({"message_id": int(shown.id), "chat": {"id": int(chat_id), "type": "private"}}))

    def editMessageText(self, chat_id, message_id, **content):
        if shown := next((each for each in self.shown if (each.id, each.chat) == (str(message_id), chat_id)), None):
            before = shown.text, shown.buttons
            _fill(shown, **content)
        if shown is None or before == (shown.text, shown.buttons):
            return refusal(400, "Bad Request: message is not modified")
        return ok({"message_id": message_id})

    def sendDocument(self, request):
        head = f"Content-Type: {request.headers['content-type']}\r\n\r\n".encode()
        parts = email.message_from_bytes(head + request.body, policy=email.policy.HTTP).iter_parts()
        chat_id, document = sorted(parts, key=lambda part: part.get_param("name", header="content-disposition"))
        shown = Shown(str(next(_numbers)), document.get_filename(), chat_id.get_payload())
        shown.file = document.get_payload(decode=True)
        assert 0 < len(shown.file) <= 50 * 2**20
        return self.take(shown, ok({"message_id": int(shown.id)}))

    def getFile(self, file_id):
        if file_id not in self.files:
            return refusal(400, "Bad Request: file is too big")
        return ok({"file_id": file_id, "file_path": f"documents/{file_id}"})

    def photo(self, content):
        self.files[file_id := new_id()] = content
        return [{"file_id": "small", "file_unique_id": "s"}, {"file_id": file_id, "file_unique_id": new_id()}]

    def webhook_for(self, text, quoting=None, tap=None, sender=USER, **content):
        user, chat = {"id": int(sender), "first_name": "Robin"}, {"id": int(sender), "type": "private"}
        quoted = quoting and {"message_id": int(quoting.id), "date": 1, "chat": chat}
        if tap:
            self.open_taps.add(tap_id := new_id())
            return _update(callback_query={"id": tap_id, "from": user, "message": quoted, "data": quoting.buttons[tap]})
        assert utf16_units(text) <= 4096
        message = {"message_id": next(_numbers), "from": user, "chat": chat, "date": int(clock.now().timestamp())}
        return _update(
            message=message
            | {name: value for name, value in {"text": text, "reply_to_message": quoted}.items() if value}
            | content
        )

    def with_a_picture(self, text="", *, is_there=True, **details):
        photo = self.photo(b"pixels") if is_there else [{"file_id": "too big", "file_unique_id": new_id()}]
        return self.webhook_for("", photo=photo, caption=text, **details)

    def edit_of(self, webhook, text):
        edit = {"caption" if "photo" in webhook["message"] else "text": text, "edit_date": int(clock.now().timestamp())}
        return _update(edited_message=webhook["message"] | edit)

    def forward(self, text):
        return self.webhook_for(text, forward_origin={"type": "hidden_user", "date": 1, "sender_user_name": "Kim"})

    def blocking(self, status):
        user, chat = {"id": USER, "first_name": "Robin"}, {"id": USER, "type": "private"}
        return _update(my_chat_member={"chat": chat, "from": user, "date": 1, "new_chat_member": {"status": status}})

    def offer(self, update):
        """For the next poll."""
        with self._changed:
            self.unconfirmed.append(update)
            self._changed.notify_all()

    def deliver(self, update, forged=False):
        if self.hook or not self.commands:
            assert not self.hook or update.keys() - {"update_id"} <= set(self.kinds)
            return self.post(
                json.dumps(update), {"x-telegram-bot-api-secret-token": "another" if forged else self.hook or ""}
            )
        self.offer(update)
        eventually(lambda: update not in self.unconfirmed)
        return httpx2.Response(200)


def _update(**content):
    return {"update_id": next(_numbers), **content}


def _fill(shown, text, entities, reply_markup, link_preview_options):
    """A parse mode would be an unknown argument here."""
    assert text.strip()
    assert utf16_units(text) <= 4096
    assert link_preview_options == {"is_disabled": True}
    encoded, keys = text.encode("utf-16-le"), [key for row in reply_markup["inline_keyboard"] for key in row]
    assert all(each["length"] > 0 and each["offset"] + each["length"] <= utf16_units(text) for each in entities)
    assert all(key["text"].strip() and 0 < len(key["callback_data"].encode()) <= 64 for key in keys)
    shown.text, shown.buttons = text, {key["text"]: key["callback_data"] for key in keys}
    shown.styled = [
        (each["type"], encoded[2 * each["offset"] :][: 2 * each["length"]].decode("utf-16-le")) for each in entities
    ]
    assert len(shown.buttons) == len(keys) <= 100
