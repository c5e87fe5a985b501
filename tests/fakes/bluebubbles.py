"""A BlueBubbles server, and the Mac's message history behind it."""

import json
import re

from tests.fakes.channel import Channel, Shown, new_id
from tests.fakes.loopback import HANG_UP
from threadbox.common import clock

HANDLE, PASSWORD, SECRET = "+15550100001", "pass word&1", "a-long-webhook-secret"
LEFT_OUT_OF_WEBHOOKS = {
    "isAutoReply",
    "isSystemMessage",
    "isServiceMessage",
    "isForward",
    "hideAttachment",
    "transferState",
}


def send_error(message, data=None):
    return 500, {"status": 500, "error": {"type": "iMessage Error", "message": message}, "data": data}


def _for_webhook(fields):
    return {
        name: list(map(_for_webhook, value)) if name == "attachments" else value
        for name, value in fields.items()
        if name not in LEFT_OUT_OF_WEBHOOKS
    }


class BlueBubbles(Channel):
    NAME = "imessage"

    def __init__(self, place):
        super().__init__(place)
        self.settings = {"server_url": self.url, "password": PASSWORD, "webhook_secret": SECRET}
        self.history, self.files, self._temp_guids, self.asleep = [], {}, set(), False
        self.private_api, self.methods = False, []

    def answer(self, request):
        assert request.query["password"] == PASSWORD
        if self.asleep:
            return HANG_UP
        if request.path == "/api/v1/message/query":
            asked = request.json
            assert (asked["sort"], "chats" in asked["with"], asked["limit"] <= 1000) == ("ASC", True, True)
            found = [each for each in self.history if each["dateCreated"] >= asked["after"]]
            return 200, {"status": 200, "data": found[asked["offset"] :][: asked["limit"]]}
        if download := re.fullmatch("/api/v1/attachment/([^/]+)/download", request.path):
            return (200, self.files[download[1]]) if download[1] in self.files else (404, {"status": 404})
        if request.method == "GET":
            guid = re.fullmatch("/api/v1/message/([^/]+)", request.path)[1]
            found = next((each for each in self.history if each["guid"] == guid), None)
            if found and "attachments" not in request.query.get("with", "").split(","):
                found = found | {"attachments": []}
            return (200, {"status": 200, "data": found}) if found else (404, {"status": 404})
        assert request.path == "/api/v1/message/text"
        sent = request.json
        self.methods.append(method := sent.get("method", "apple-script"))
        assert method in ("apple-script", "private-api")
        if method == "private-api" and not self.private_api:
            return send_error("iMessage Private API is not enabled!")
        assert sent["message"].strip()
        assert sent["tempGuid"] not in self._temp_guids
        self._temp_guids.add(sent["tempGuid"])
        shown = Shown(new_id(), sent["message"], sent["chatGuid"])
        return self.take(shown, (200, {"status": 200, "data": {"guid": shown.id}}))

    def webhook_for(self, text, quoting=None, sender=HANDLE, **more):
        """The Mac has the message from now on, whether or not its webhook is delivered."""
        data = {
            "guid": new_id(),
            "text": text,
            "isFromMe": False,
            "itemType": 0,
            "handle": {"address": sender, "service": "iMessage"},
            "chats": [{"guid": f"iMessage;-;{sender}"}],
            "attachments": [],
            "dateCreated": int(clock.now().timestamp() * 1000),
            "threadOriginatorGuid": quoting and quoting.id,
        }
        self.history.append(data | more)
        return {"type": "new-message", "data": _for_webhook(data | more)}

    def update(self, webhook, **changes):
        """Returns the webhook of the change, which has no chat."""
        [stored] = [each for each in self.history if each["guid"] == webhook["data"]["guid"]]
        stored |= changes
        data = {name: value for name, value in _for_webhook(stored).items() if name != "chats"}
        return {"type": "updated-message", "data": data}

    def edit_of(self, webhook, text):
        return self.update(webhook, text=text, dateEdited=int(clock.now().timestamp() * 1000))

    def with_a_picture(self, text="", *, is_there=True, **details):
        self.files |= {(guid := new_id()): b"pixels"} if is_there else {}
        file = {"guid": guid if is_there else "gone", "transferName": "IMG_1.png", "mimeType": "image/png"}
        return self.webhook_for(f"\ufffc{text}", attachments=[file], **details)

    def forward(self, text):
        return self.webhook_for(text, isForward=True)

    def deliver(self, webhook, forged=False):
        return self.post(json.dumps(webhook), params={"secret": SECRET + "x" * forged})
