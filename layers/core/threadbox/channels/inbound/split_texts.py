"""Putting together a long text that the person's app has sent as several messages."""

from datetime import datetime, timedelta

from threadbox.channels.delivery_records import Arrival
from threadbox.common import limits
from threadbox.model.messages import Inbound

SENT_WITHIN = timedelta(seconds=5)
REST_ARRIVES_WITHIN = timedelta(seconds=1.5)
"""After a part that need not have been split. One of the greatest length nearly always was."""


def parts_of(first: Arrival, later: list[Arrival]) -> list[Arrival]:
    parts, size = [first], len(_message(first).text.encode())
    for each in later:
        size += len(_message(each).text.encode())
        if size > limits.CHAT_TEXT_BYTES or not _continues(_message(parts[-1]), _message(each)):
            break
        parts.append(each)
    return parts


def may_have_more(last: Arrival, now: datetime) -> bool:
    message, waited = _message(last), now - (last.arrived_at or now)
    return message.may_go_on and waited < (SENT_WITHIN if message.is_cut_anywhere else REST_ARRIVES_WITHIN)


def joined(parts: list[Arrival]) -> Inbound:
    """Telegram drops the white space at which it was split."""
    messages = [*map(_message, parts)]
    words = "".join(each.text + "\n" * (not each.is_cut_anywhere) for each in messages).removesuffix("\n")
    captions = {each.message_id: each.text for each in messages} if messages[1:] else {}
    return messages[0].model_copy(update={"text": words, "captions": captions})


def _continues(before: Inbound, message: Inbound) -> bool:
    is_only_words = not (message.tap or message.media or message.notes or message.edited_at)
    is_alike = message.forwarded == before.forwarded and message.quotes in ([], before.quotes)
    # The rest of a paste can begin with a path.
    is_a_command = message.text.startswith("/") and message.text.split()[0][1:].isalpha()
    is_soon = message.sent_at - before.sent_at <= SENT_WITHIN
    return before.may_go_on and is_only_words and is_alike and is_soon and not is_a_command


def _message(arrival: Arrival) -> Inbound:
    assert arrival.message
    return arrival.message
