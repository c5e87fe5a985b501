"""Reading a mail: its new words, its files, and what it replies to."""

import email.errors
import email.policy
import re
from email.header import decode_header
from email.message import Message
from functools import cached_property
from typing import cast

import webencodings

from threadbox.channels.formatting.html_text import markdown_of
from threadbox.channels.provider import Rejected
from threadbox.channels.providers.mail import automatic_mail, quoted_history

_ID = re.compile(r"<([!-;=?-~]{1,300})>")
_SES_ID = re.compile(r"@(?:[a-z0-9-]+\.)?amazonses\.com$")
_GMAIL_REACTION = "text/vnd.google.email-reaction+json"
_ADDRESS = re.compile(r"[^\s<>,;:()\"@]+@[^\s<>,;:()\"@]+")


class _Lenient(email.policy.Compat32):
    """The older policy, because the newer one raises on some malformed headers, and mail is full of them."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        # The parser keeps a header's raw bytes as surrogates.
        return value[:10_000].encode(errors="surrogateescape").decode(errors="replace")


class Mail:
    def __init__(self, raw: bytes) -> None:
        self._message = email.message_from_bytes(raw, policy=_Lenient())
        self._body, self._files = _sort_parts(self._message)

    def header(self, name: str) -> str:
        return _decoded(self._message.get(name, ""))

    @property
    def sender(self) -> str:
        """Empty unless there is exactly one, since DMARC may have checked another than we would take."""
        headers = [each[:1_000] for each in self._message.get_all("from", [])]
        named = {address.lower() for each in headers for address in _ADDRESS.findall(each)}
        return named.pop() if len(headers) == len(named) == 1 else ""

    def ids_in(self, name: str) -> list[str]:
        return _ID.findall(self.header(name))

    @property
    def is_reply(self) -> bool:
        return bool(self.ids_in("in-reply-to") or self.ids_in("references"))

    @property
    def is_automatic(self) -> bool:
        return (
            self._message.get_content_type() == "multipart/report"
            or any(map(_is_reaction, self._message.walk()))
            or automatic_mail.by_its_headers(self.header)
            or (self.is_reply and automatic_mail.is_a_reaction(self.words))
        )

    @property
    def may_be_automatic(self) -> bool:
        return self.is_reply and automatic_mail.may_be_by_its_words(self.words)

    @cached_property
    def is_forward(self) -> bool:
        holds_a_mail = any(each.get_content_type() == "message/rfc822" for each in self._files)
        return holds_a_mail or quoted_history.is_forward(self.whole, self.header("subject"), is_reply=self.is_reply)

    @cached_property
    def whole(self) -> str:
        return "\n\n".join(map(_text_of, self._body)).replace("\r\n", "\n").strip()

    @cached_property
    def words(self) -> str:
        """A first mail and a forward stay whole."""
        name = self.header("from").partition("<")[0].strip(' "')
        return quoted_history.new_words(self.whole, name) if self.is_reply and not self.is_forward else self.whole

    @property
    def files(self) -> list[tuple[str, str]]:
        """Each one's name and media type."""
        return [(_decoded(each.get_filename() or "attachment"), each.get_content_type()) for each in self._files]

    def file(self, index: int) -> bytes:
        try:
            return _bytes_of(self._files[index])
        except (UnicodeError, email.errors.MessageError):
            raise Rejected("It is a mail that is malformed.") from None


def known_as(message_id: str) -> str:
    """SES replaces a mail's Message-ID with the id that it returned, at a domain that varies."""
    return _SES_ID.sub("", message_id)


def _sort_parts(part: Message) -> tuple[list[Message], list[Message]]:
    """The parts that make up the text, and those that are files."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        is_text = part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"
        is_file = not is_text or part.get_content_disposition() == "attachment" or part.get_filename()
        return ([], [part]) if is_file else ([part], [])
    inner = [_sort_parts(each) for each in cast("list[Message]", part.get_payload())]
    texts = [body for body, _ in inner if any(_bytes_of(each).strip() for each in body)]
    # Alternatives come plainest first.
    texts = texts[:1] if part.get_content_subtype() == "alternative" else texts
    return [each for body in texts for each in body], [each for _, files in inner for each in files]


def _is_reaction(part: Message) -> bool:
    """Gmail's way, and that of RFC 9078."""
    return part.get_content_type() == _GMAIL_REACTION or part.get_content_disposition() == "reaction"


def _bytes_of(part: Message) -> bytes:
    if part.is_multipart():
        return b"".join(each.as_bytes() for each in cast("list[Message]", part.get_payload()))
    return cast("bytes", part.get_payload(decode=True) or b"")


def _decode(content: bytes, charset: str | None) -> str:
    """Labels mean what they mean to a browser, as the programs that write mail assume."""
    label = "utf-8" if charset in (None, "us-ascii", "unknown-8bit") else charset
    return str(webencodings.decode(content, webencodings.lookup(label) or "utf-8")[0])


def _text_of(part: Message) -> str:
    words = _decode(_bytes_of(part), part.get_content_charset())
    if part.get_content_type() == "text/html":
        return markdown_of(words)
    if str(part.get_param("format")).lower() != "flowed":
        return words
    # A space at a line's end marks a break that only the sender's program made.
    joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
    return re.sub(r"(?<!^--) \r?\n(?![>\r\n])", joint, words, flags=re.MULTILINE)


def _decoded(header: str) -> str:
    plain = " ".join(header.split())
    if not plain.isascii():
        return plain
    try:
        chunks = decode_header(plain)
    except email.errors.HeaderParseError:
        return plain
    return " ".join(
        "".join(each if isinstance(each, str) else _decode(each, charset) for each, charset in chunks).split()
    )
