"""Mail, through Amazon SES. An SNS topic tells of each mail that arrives."""

import email.policy
import json
import secrets
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from email.message import EmailMessage
from typing import Annotated, Any

import botocore.session
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from pydantic import AfterValidator, Field

from threadbox.channels import provider_requests
from threadbox.channels.formatting.chat_formatting import Style
from threadbox.channels.outbound.message_parts import Limits
from threadbox.channels.provider import Provider, Rejected
from threadbox.channels.providers.mail import mime, sns
from threadbox.channels.webhook import Webhook, each_of, placeholder, read_json
from threadbox.common import limits, text
from threadbox.model.messages import Address, Inbound, Media, Outbound, Source
from threadbox.outside.setups import Secret, Text, url_at
from threadbox.store import bucket

STORED_UNDER = "mail/"
API_HOSTS = ("email.*.amazonaws.com",)
WHOLE_TEXT = "text"
INFECTED = "[SES found a virus, so no file was kept.]"
MOST_REFERENCES = 10
_DOMAIN = Annotated[Text, Field(pattern=r"^@?[A-Za-z0-9.-]+$"), AfterValidator(lambda given: given.lstrip("@").lower())]


class Mail(Provider):
    SOURCE = Source(key="mail", name="Mail", symbol="✉️")
    LIMITS = Limits(text=200_000, style=Style(code="`", fence="```"))
    MESSAGES_CHANGE = False

    domain: _DOMAIN = Field(description="The one that SES receives and sends for, such as inbox.example.com.")
    topic_arn: Text = Field(
        title="Topic ARN",
        pattern=r"^arn:aws:sns:[a-z0-9-]+:[0-9]{12}:[\w-]+$",
        description="The receipt rule's SNS topic.",
    )
    access_key_id: Text = Field(default="", description="Only off AWS. A deployment sends with its own role.")
    secret_access_key: Secret = ""
    api_url: Annotated[Text, url_at(*API_HOSTS)] = Field(
        default="", title="API address", description="By default, SES in the topic's region."
    )

    @classmethod
    def how_to_pair(cls, values: Mapping[str, str]) -> str:
        return f"Mail this code to pair@{values['domain']}, as the subject or the first line."

    def verify(self, webhook: Webhook) -> str | None:
        sns.check_signature(webhook.json, self.topic_arn)
        if webhook.json.get("Type") == "SubscriptionConfirmation":
            sns.confirm_subscription(webhook.json, self.topic_arn)
        return None if webhook.json.get("Type") == "Notification" else "OK"

    def parse(self, webhook: Webhook) -> Iterable[Inbound]:
        ours = webhook.json.get("TopicArn") == self.topic_arn
        return each_of([webhook.json.get("Message")], self._received) if ours else []

    def _received(self, published: str) -> Iterator[Inbound]:
        notification = read_json(published)
        receipt, envelope = notification["receipt"], notification["mail"]
        verdicts = {name: receipt.get(f"{name}Verdict", {}).get("status") for name in ("dmarc", "spam", "virus")}
        original = _original(notification)
        mail = mime.Mail(_raw(original))
        seems_theirs = verdicts["dmarc"] == "PASS" and bool(mail.sender) and not mail.is_automatic
        proven = seems_theirs and not mail.may_be_automatic
        if verdicts["spam"] == "FAIL" and not proven:
            return
        words, media = _content(mail)
        notes, media = ([INFECTED], []) if verdicts["virus"] == "FAIL" else ([], media)
        own_id = next(iter(mail.ids_in("message-id")), envelope["messageId"])
        earlier = list(dict.fromkeys([*mail.ids_in("references"), *mail.ids_in("in-reply-to")]))
        references = [*earlier[:1], *earlier[1:][-MOST_REFERENCES:]]
        subject = text.cut(mail.header("subject"), limits.TITLE)
        has_files = not all(each.is_original for each in media)
        words = words or ("" if has_files or references else subject)
        # The envelope's recipients, because the To header says whatever its sender likes.
        for recipient in sorted({each.lower() for each in receipt["recipients"]}):
            yield Inbound(
                message_id=mime.known_as(own_id),
                copy_id=f"{mail.sender} {proven}",
                sender={"address": mail.sender},
                sender_label=text.cut(mail.sender, limits.NAME) or "An unknown sender",
                proven=proven,
                may_be_automatic=seems_theirs and not proven,
                private_address=recipient,
                chat=mime.known_as([*references, own_id][0]),
                address={"to": mail.sender, "subject": subject, "references": " ".join([*references, own_id])},
                sent_at=datetime.fromisoformat(envelope["timestamp"]),
                subject=subject,
                text=words,
                notes=notes or ([] if words or has_files else [placeholder("no text")]),
                quotes=[mime.known_as(each) for each in reversed(references)],
                forwarded=mail.is_forward,
                media=media,
                original=original if media else "",
            )

    def send(self, address: Address, message: Outbound) -> str:
        region = sns.region_of(self.topic_arn)
        url = f"{self.api_url or f'https://email.{region}.amazonaws.com'}/v2/email/outbound-emails"
        content = {"Raw": {"Data": b64encode(_written(address, message)).decode()}}
        body = json.dumps({"Destination": {"ToAddresses": [address["to"]]}, "Content": content}).encode()
        # Signed here and not sent by the SDK, which would send it again after a timeout.
        request = AWSRequest("POST", url, {"content-type": "application/json"}, body)
        SigV4Auth(self._credentials(), "ses", region).add_auth(request)
        answer = provider_requests.ask("POST", url, dict(request.headers), body, API_HOSTS)
        answer.require_ok("SES", answer.at("message") or answer.at("Message"))
        return answer.message_id("SES", "MessageId")

    def fetch(self, message: Inbound, media: Media) -> bytes:
        mail = mime.Mail(_raw(message.original))
        return mail.whole.encode() if media.reference == WHOLE_TEXT else mail.file(int(media.reference))

    def direct_address(self, message: Inbound) -> Address:
        return {"to": message.address["to"]}

    def new_private_address(self) -> str:
        return f"inbox-{secrets.token_hex(8)}@{self.domain}"

    def _credentials(self) -> Any:
        if self.access_key_id:
            return Credentials(self.access_key_id, self.secret_access_key)
        return botocore.session.get_session().get_credentials()


def _original(notification: dict[str, Any]) -> str:
    """The name of the object that holds the mail, or else the mail itself."""
    action = notification["receipt"]["action"]
    if action["type"] == "S3":
        return f"object {action['objectKey']}"
    content = notification["content"]
    return (
        f"base64 {content if action.get('encoding', '').upper() == 'BASE64' else b64encode(content.encode()).decode()}"
    )


def _raw(original: str) -> bytes:
    kind, _, value = original.partition(" ")
    if kind == "base64":
        return b64decode(value)
    if not value.startswith(STORED_UNDER) or (raw := bucket.read(value)) is None:
        raise Rejected(f"The mail is not under {STORED_UNDER} in Threadbox's bucket.")
    return raw


def _content(mail: mime.Mail) -> tuple[str, list[Media]]:
    words = mail.words
    media = [Media(reference=str(index), name=name, media_type=kind) for index, (name, kind) in enumerate(mail.files)]
    start = text.fitting(words, limits.CHAT_TEXT_BYTES)
    whole = Media(reference=WHOLE_TEXT, name="whole message.txt", media_type="text/plain", is_original=start == words)
    return f"{start}{'…' * (start != words)}", [whole, *media] if start != mail.whole else media


def _written(address: Address, message: Outbound) -> bytes:
    references = [f"<{each}>" for each in address.get("references", "").split()]
    subject = address.get("subject") or message.subject or "Threadbox"
    headers = {
        "From": f"Threadbox <{address['private_address']}>",
        "To": address["to"],
        "Subject": f"Re: {subject}" if references and subject[:3].lower() != "re:" else subject,
        # So that no out-of-office answers it.
        "Auto-Submitted": "auto-replied" if references else "auto-generated",
        "X-Auto-Response-Suppress": "All",
        **({"In-Reply-To": references[-1], "References": " ".join(references)} if references else {}),
    }
    mail = EmailMessage(email.policy.SMTP.clone(cte_type="7bit", max_line_length=400))
    for name, value in headers.items():
        # The library decodes whatever looks like an encoded word, which can hold a line break and another header.
        mail[name] = " ".join(text.one_line(value).replace("=?", "= ?").split())
    mail.set_content(message.text, cte="quoted-printable")
    return mail.as_bytes()


PROVIDER = Mail
