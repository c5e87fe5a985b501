"""SES's receiving through an SNS topic, and its sending API."""

import email.policy
import hashlib
import hmac
import json
import re
from base64 import b64decode, b64encode
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from functools import cache

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding

from tests.fakes.channel import Channel, Shown, new_id
from tests.fakes.signing import rsa_key
from threadbox.common import clock

DOMAIN, SENDER = "inbox.example.com", "robin@example.org"
TOPIC = "arn:aws:sns:eu-west-1:123456789012:mail"
SIGNED_FIELDS = {
    "Notification": ["Message", "MessageId", "Subject", "Timestamp", "TopicArn", "Type"],
    "SubscriptionConfirmation": ["Message", "MessageId", "SubscribeURL", "Timestamp", "Token", "TopicArn", "Type"],
}


@cache
def _certificate():
    name, key, now = x509.Name.from_rfc4514_string("CN=sns.amazonaws.com"), rsa_key("provider"), datetime.now(UTC)
    built = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1))
    return built.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


class Ses(Channel):
    NAME = "mail"

    def __init__(self, place):
        super().__init__(place)
        keys = {"access_key_id": "the-key-id", "secret_access_key": "the-secret-key"}
        self.settings = {"domain": DOMAIN, "topic_arn": TOPIC, "api_url": self.url, **keys}
        self.mails, self.confirmed = {}, False

    def answer(self, request):
        if request.path.endswith(".pem"):
            return 200, _certificate()
        if request.query.get("Action") == "ConfirmSubscription":
            self.confirmed = True
            return 200, b"<ConfirmSubscriptionResponse/>"
        assert (request.method, request.path) == ("POST", "/v2/email/outbound-emails")
        _check_signature_v4(request)
        raw = b64decode(request.json["Content"]["Raw"]["Data"])
        assert raw.isascii()
        assert max(map(len, raw.split(b"\r\n"))) <= 998
        mail = email.message_from_bytes(raw, policy=email.policy.default)
        assert mail["from"].addresses[0].domain == DOMAIN
        assert request.json["Destination"]["ToAddresses"] == [mail["to"]]
        shown = Shown(new_id(), mail.get_content().replace("\r\n", "\n").strip(), mail["to"])
        self.mails[shown.id] = mail
        return self.take(shown, (200, {"MessageId": shown.id}))

    def webhook_for(self, text, quoting=None, sender=SENDER, subject="", headers=(), picture=None, **details):
        mail = EmailMessage()
        mail["From"], mail["Message-ID"], mail["Subject"] = f"Robin <{sender}>", f"<{new_id()}@example.org>", subject
        if quoting:
            # SES has put its own id in place of any that the mail had.
            answered, answered_id = self.mails[quoting.id], f"<{quoting.id}@eu-west-1.amazonses.com>"
            mail["In-Reply-To"], mail["References"] = answered_id, f"{answered['references'] or ''} {answered_id}"
            history = "\n".join(f"> {line}" for line in quoting.text.splitlines())
            text = f"{text}\n\nOn Fri, 25 Dec 2026 at 09:00, {answered['from']} wrote:\n{history}"
            details.setdefault("to", answered["from"].addresses[0].addr_spec)
        for name, value in dict(headers).items():
            mail[name] = value
        mail.set_content(text)
        if picture:
            mail.add_attachment(picture, "image", "png", filename="picture.png")
        return self.notification(mail.as_bytes(), **details)

    def with_a_picture(self, text="", *, is_there=True, **details):
        return self.webhook_for(text, picture=b"pixels", virus="PASS" if is_there else "FAIL", **details)

    def forward(self, text, comment=""):
        """Some programs keep a forward in the thread that it came from."""
        head = "---------- Forwarded message ---------\nFrom: Kim <kim@example.net>\nSubject: Plans\n"
        threaded = {"In-Reply-To": f"<{self.shown[-1].id}@eu-west-1.amazonses.com>"} if self.shown else {}
        return self.webhook_for(f"{comment}\n\n{head}\n{text}", subject="Fwd: Plans", headers=threaded)

    def notification(self, raw, to=f"pair@{DOMAIN}", stored_as=None, **verdicts):
        action = {"type": "S3", "objectKey": stored_as} if stored_as else {"type": "SNS", "encoding": "BASE64"}
        passed = dict.fromkeys(["spam", "virus", "spf", "dkim", "dmarc"], "PASS") | verdicts
        message = {
            "notificationType": "Received",
            "mail": {"messageId": new_id(), "timestamp": clock.now().isoformat(), "destination": ["x@example.com"]},
            "receipt": {
                "recipients": [to],
                "action": action,
                **{f"{name}Verdict": {"status": status} for name, status in passed.items()},
            },
            **({} if stored_as else {"content": b64encode(raw).decode()}),
        }
        return {
            "Type": "Notification",
            "Subject": "Amazon SES Email Receipt Notification",
            "Message": json.dumps(message),
        }

    def deliver(self, webhook, **signing):
        sent = {"MessageId": new_id(), "TopicArn": TOPIC, "Timestamp": "2026-12-25T09:00:00.000Z"} | webhook
        return self.post(json.dumps(sent | self.proof(sent, **signing)), {"content-type": "text/plain; charset=UTF-8"})

    def proof(self, sent, forged=False, version="2"):
        signed = "".join(f"{name}\n{sent[name]}\n" for name in SIGNED_FIELDS[sent["Type"]]).encode()
        hashed_with = hashes.SHA256() if version == "2" else hashes.SHA1()
        signature = rsa_key("forger" if forged else "provider").sign(signed, padding.PKCS1v15(), hashed_with)
        return {
            "SignatureVersion": version,
            "Signature": b64encode(signature).decode(),
            "SigningCertURL": f"{self.url}/SimpleNotificationService-0123abcd.pem",
        }


def _check_signature_v4(request):
    credential = r"Credential=the-key-id/(\d{8}/eu-west-1/ses/aws4_request)"
    pattern = rf"AWS4-HMAC-SHA256 {credential}, SignedHeaders=(\S+), Signature=(\w+)"
    scope, names, signature = re.fullmatch(pattern, request.headers["authorization"]).groups()
    headers = "".join(f"{name}:{request.headers[name]}\n" for name in names.split(";"))
    canonical = "\n".join(["POST", request.path, "", headers, names, hashlib.sha256(request.body).hexdigest()])
    digest = hashlib.sha256(canonical.encode()).hexdigest()
    key = b"AWS4the-secret-key"
    for step in [*scope.split("/"), f"AWS4-HMAC-SHA256\n{request.headers['x-amz-date']}\n{scope}\n{digest}"]:
        key = hmac.digest(key, step.encode(), "sha256")
    assert key.hex() == signature
