"""A BlueBubbles server, and the Mac's message history behind it."""

import json
import re

from tests.fakes.channel import Channel, Shown, new_id
from tests.fakes.loopback import HANG_UP
from threadbox.common import clock

HANDLE, PASSWORD, SECRET = "+15550100001", "pass word&1", "a-long-webhook-secret"


class BlueBubbles(Channel):
    NAME = "imessage"

    def __init__(self, place):
        super().__init__(place)
        self.settings = {"server_url": self.url, "password": PASSWORD, "webhook_secret": SECRET}
        self.history, self.files, self._temp_guids, self.asleep = [], {}, set(), False

    def answer(self, request):
        assert request.query == {"password": PASSWORD}
        if self.asleep:
            return HANG_UP
        if request.path == "/api/v1/message/query":
            asked = request.json
            assert (asked["sort"], "chats" in asked["with"], asked["limit"] <= 1000) == ("ASC", True, True)
            found = [each for each in self.history if each["dateCreated"] >= asked["after"]]
            return 200, {"status": 200, "data": found[asked["offset"] :][: asked["limit"]]}
        if download := re.fullmatch("/api/v1/attachment/([^/]+)/download", request.path):
            return 200, self.files[download[1]]
        assert request.path == "/api/v1/message/text"
        sent = request.json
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
        return {"type": "new-message", "data": data | more}

    def deliver(self, webhook, forged=False):
        return self.post(json.dumps(webhook), params={"secret": SECRET + "x" * forged})
