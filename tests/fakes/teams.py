"""Bot Framework's keys, Microsoft's sign-in and the Teams connector."""

import json
import re
import time
from urllib.parse import parse_qsl, unquote, urlsplit

import jwt
from jwt.algorithms import RSAAlgorithm

from tests.fakes.channel import Channel, Shown, new_id, utf16_units
from tests.fakes.signing import rsa_key
from threadbox.common import clock

APP_ID, TENANT, BOT, USER = "the-app-id", "the-tenant", "28:the-app-id", "29:robin"


class Teams(Channel):
    NAME = "teams"

    def __init__(self, place):
        super().__init__(place)
        own = f"{self.url}/{new_id()}"
        self.settings = {
            "app_id": APP_ID,
            "tenant_id": TENANT,
            "app_secret": "the-app-secret",
            "openid_url": f"{own}/openidconfiguration",
            "login_url": own,
        }
        self.service_url, self.token, self.files = f"{self.url}/amer/", new_id(), {}
        self.endorsements = {"teams": ["msteams"], "other": ["webchat"]}

    def answer(self, request):
        if request.path.endswith("/openidconfiguration"):
            return 200, {"issuer": "https://api.botframework.com", "jwks_uri": f"{self.url}/keys"}
        if request.path == "/keys":
            public = RSAAlgorithm.to_jwk(rsa_key("provider").public_key(), as_dict=True)
            return 200, {
                "keys": [public | {"kid": kid, "endorsements": each} for kid, each in self.endorsements.items()]
            }
        if request.path.endswith(f"/{TENANT}/oauth2/v2.0/token"):
            assert dict(parse_qsl(request.body.decode())) == {
                "grant_type": "client_credentials",
                "client_id": APP_ID,
                "client_secret": "the-app-secret",
                "scope": "https://api.botframework.com/.default",
            }
            return 200, {"token_type": "Bearer", "expires_in": 3599, "access_token": self.token}
        if request.path.startswith("/sharepoint/"):
            assert "authorization" not in request.headers
            return 200, self.files[request.path]
        if request.headers["authorization"] != f"Bearer {self.token}":
            return 401, {"error": {"code": "Unauthorized"}}
        return (200, self.files[request.path]) if request.method == "GET" else self._send(request)

    def _send(self, request):
        chat = re.fullmatch(f"{urlsplit(self.service_url).path}v3/conversations/([^/;]+)/activities", request.path)[1]
        sent = request.json
        assert sent["type"] == "message"
        assert utf16_units(json.dumps(sent, ensure_ascii=False)) * 2 < 80_000
        shown = Shown(new_id(), sent.get("text"), unquote(chat))
        for attachment in sent.get("attachments", []):
            assert (attachment["contentType"], shown.text) == ("application/vnd.microsoft.card.adaptive", None)
            shown.text = "\n".join(map(_text_of, attachment["content"]["body"]))
            shown.buttons = {each["title"]: each["data"] for each in attachment["content"]["actions"]}
            assert len(shown.buttons) <= 6
        return self.take(shown, (201, {"id": shown.id}))

    def webhook_for(self, text, quoting=None, tap=None, sender=USER, under=None, **more):
        """`under` is the post that a channel's thread hangs from."""
        chat = f"19:general@thread.tacv2;messageid={under}" if under else f"a:{sender}"
        activity = {
            "type": "message",
            "id": new_id(),
            "timestamp": f"{clock.now():%Y-%m-%dT%H:%M:%S.%f}1Z",
            "channelId": "msteams",
            "serviceUrl": self.service_url,
            "from": {"id": sender, "name": "Robin", "aadObjectId": f"entra-{sender}"},
            "recipient": {"id": BOT, "name": "Threadbox"},
            "conversation": {"id": chat, "conversationType": "channel" if under else "personal"},
            "channelData": {"tenant": {"id": TENANT}},
            "entities": [{"type": "clientInfo", "locale": "en-GB"}],
        }
        if tap:
            return activity | {"value": quoting.buttons[tap], "replyToId": quoting.id}
        if under:
            activity["entities"] += [{"type": "mention", "text": "<at>Threadbox</at>", "mentioned": {"id": BOT}}]
            activity["replyToId"], text = under, f"<at>Threadbox</at>&nbsp;{text}\n"
        if quoting:
            quote = (
                f'<blockquote itemscope itemtype="http://schema.skype.com/Reply" itemid="{quoting.id}"></blockquote>'
            )
            activity["attachments"] = [{"contentType": "text/html", "content": quote}]
        return activity | {"text": text} | more

    def with_a_picture(self, text="", *, is_there=True, **details):
        self.files["/amer/picture"] = b"pixels"
        url = f"{self.url}/amer/picture" if is_there else "ftp://gone"
        activity = self.webhook_for(text, **details)
        return activity | {
            "attachments": [*activity.get("attachments", []), {"contentType": "image/*", "contentUrl": url}]
        }

    def edit_of(self, activity, text):
        update = self.webhook_for(text, type="messageUpdate", id=activity["id"])
        return update | {"channelData": update["channelData"] | {"eventType": "editMessage"}}

    def forward(self, text, comment="", **details):
        above = f"<p>{comment}</p>" if comment else ""
        markup = f'{above}<blockquote itemscope itemtype="http://schema.skype.com/Forward"><p>{text}</p></blockquote>'
        attachments = [{"contentType": "text/html", "content": markup}]
        return self.webhook_for(f"{comment}\r\n{text}".strip(), attachments=attachments, **details)

    def token_for(self, forged=False, kid="teams", **claims):
        usual = {"iss": "https://api.botframework.com", "aud": APP_ID, "serviceurl": self.service_url}
        given = {name: value for name, value in (usual | {"exp": time.time() + 3600} | claims).items() if value}
        return jwt.encode(given, rsa_key("forger" if forged else "provider"), "RS256", {"kid": kid})

    def deliver(self, webhook, **token):
        return self.post(json.dumps(webhook), {"authorization": f"Bearer {self.token_for(**token)}"})


def _text_of(block):
    if block["type"] == "TextBlock":
        assert "`" not in block["text"], "A card's Markdown has no code."
        return block["text"]
    assert block["type"] == "RichTextBlock"
    return "".join(run["text"] for run in block["inlines"])
