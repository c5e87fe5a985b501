"""Meta's Cloud API, held to its documented rules."""

import hmac
import json
import re

from tests.fakes.channel import Channel, Shown, new_id, utf16_units
from threadbox.common import clock

PHONE, USER_ID, NUMBER_ID = "15550100001", "US.13491208655302741918", "106540352242922"


def refusal(code, status=400):
    return status, {"error": {"message": f"(#{code}) Refused", "type": "OAuthException", "code": code}}


class WhatsApp(Channel):
    NAME = "whatsapp"

    def __init__(self, place):
        super().__init__(place)
        self.settings = {
            "app_secret": "the-app-secret",
            "verify_token": "the-verify-token",
            "access_token": "the-access-token",
            "phone_number_id": NUMBER_ID,
            "api_url": f"{self.url}/v26.0",
        }
        self.media, self.media_at, self.window_is_open = {}, self.url, True

    def answer(self, request):
        assert request.headers["authorization"] == "Bearer the-access-token"
        if request.method == "POST":
            assert request.path == f"/v26.0/{NUMBER_ID}/messages"
            return self._send(request.json)
        where, _, media_id = request.path.rpartition("/")
        if media_id not in self.media:
            return refusal(100)
        return (200, {"url": f"{self.media_at}/download/{media_id}"}) if where == "/v26.0" else self.media[media_id]

    def _send(self, sent):
        assert sent["messaging_product"] == "whatsapp"
        assert ("to" in sent) != ("recipient" in sent)
        assert re.fullmatch(r"\+\d+", sent["to"]) if "to" in sent else re.fullmatch(r"[A-Z]{2}\.\w+", sent["recipient"])
        shown, content = Shown(f"wamid.{new_id()}", "", sent.get("to") or sent["recipient"]), sent[sent["type"]]
        if sent["type"] == "template":
            [[parameter]] = [each["parameters"] for each in content["components"]]
            shown.text, shown.template = parameter["text"], content["name"]
            assert content["language"]["code"]
            assert len(shown.text) <= 1024
            assert not re.search(r"[\n\t]| {5}", shown.text)
        elif not self.window_is_open:
            return refusal(131047)
        elif sent["type"] == "text":
            shown.text = content["body"]
            assert 0 < utf16_units(shown.text) <= 4096
        else:
            shown.text, shown.buttons = _interactive(content)
        return self.take(shown, (200, {"messaging_product": "whatsapp", "messages": [{"id": shown.id}]}))

    def message(self, text, quoting=None, tap=None, sender=PHONE, user_id=USER_ID, **content):
        if tap:
            reply = {"id": quoting.buttons[tap], "title": tap}
            kind = "button_reply" if len(quoting.buttons) <= 3 else "list_reply"
            content = {"interactive": {"type": kind, kind: reply}}
        content = content or {"text": {"body": text}}
        user_id = user_id if sender in (PHONE, None) else f"US.{sender}"
        optional = {"from": sender, "from_user_id": user_id, "context": quoting and {"id": quoting.id}}
        return {
            "id": f"wamid.{new_id()}",
            "timestamp": str(int(clock.now().timestamp())),
            "type": next(iter(content)),
            **content,
            **{name: value for name, value in optional.items() if value},
        }

    def envelope(self, number_id=NUMBER_ID, **items):
        value = {"messaging_product": "whatsapp", "metadata": {"phone_number_id": number_id}, **items}
        entry = {"id": "1", "changes": [{"field": "messages", "value": value}]}
        return {"object": "whatsapp_business_account", "entry": [entry]}

    def webhook_for(self, text, **details):
        return self.envelope(messages=[self.message(text, **details)])

    def edit_of(self, webhook, text):
        [original] = webhook["entry"][0]["changes"][0]["value"]["messages"]
        edit = {"original_message_id": original["id"], "message": {"type": "text", "text": {"body": text}}}
        return self.webhook_for("", edit=edit)

    def with_a_picture(self, text="", *, is_there=True, **details):
        self.media[media_id := new_id()] = (200, b"pixels") if is_there else (404, b"")
        return self.webhook_for("", image={"id": media_id, "mime_type": "image/jpeg", "caption": text}, **details)

    def forward(self, text):
        return self.envelope(messages=[self.message(text) | {"context": {"forwarded": True}}])

    def report(self, message_id, status, code=None):
        errors = {"errors": [{"code": code, "title": "Not delivered"}]} if code else {}
        reported = {"id": message_id, "status": status, "timestamp": "1", "recipient_id": PHONE, **errors}
        assert self.deliver(self.envelope(statuses=[reported])).status_code == 200

    def deliver(self, webhook, forged=False):
        body = json.dumps(webhook).encode()
        signature = hmac.new(b"another" if forged else b"the-app-secret", body, "sha256").hexdigest()
        return self.post(body, {"x-hub-signature-256": f"sha256={signature}"})


def _interactive(content):
    if content["type"] == "button":
        rows, most, title_length, id_length = [each["reply"] for each in content["action"]["buttons"]], 3, 20, 256
    else:
        assert 0 < len(content["action"]["button"]) <= 20
        rows = [row for section in content["action"]["sections"] for row in section["rows"]]
        most, title_length, id_length = 10, 24, 200
    buttons = {row["title"]: row["id"] for row in rows}
    assert 0 < len(rows) == len(buttons) == len(set(buttons.values())) <= most
    assert all(0 < utf16_units(title) <= title_length and len(id) <= id_length for title, id in buttons.items())
    assert 0 < utf16_units(content["body"]["text"]) <= 1024
    return content["body"]["text"], buttons
