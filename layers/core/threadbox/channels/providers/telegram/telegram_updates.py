"""Reading Telegram's updates. Only private chats count."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from threadbox.channels.formatting.split_markdown import units
from threadbox.channels.providers.telegram import rich_messages, telegram_entities
from threadbox.channels.webhook import placeholder
from threadbox.common import clock
from threadbox.model.messages import Blocking, Inbound, Media

Json = dict[str, Any]

KINDS = ["message", "edited_message", "callback_query", "my_chat_member"]
BLOCKED = "The bot is blocked in Telegram, or was never started there. Open its chat and choose Restart."
LONGEST_TEXT, SPLITS_FROM = 4_096, 2_000
"""Telegram's apps split a longer text, and look for a good place to do so in all of a message's second half."""
_FILES = {
    "animation": "video/mp4",
    "document": "",
    "video": "video/mp4",
    "video_note": "video/mp4",
    "audio": "audio/mpeg",
    "voice": "audio/ogg",
    "voice_note": "audio/ogg",
    "photo": "image/jpeg",
}
_ABOUT_A_MESSAGE = ("from", "chat", "forward_origin", "forward_from", "via_bot", "reply_to_message", "external_reply")
_NOT_WRITTEN = ("pinned_message", "message_auto_delete_timer_changed", "write_access_allowed", "chat_background_set")
"""What Telegram itself notes in a chat."""


def message_id(bot_id: str, message: Json) -> str:
    """Each bot numbers each chat's messages anew. An album's messages share one id."""
    number = f"album{group}" if (group := message.get("media_group_id")) else message["message_id"]
    return f"{bot_id}:{message['chat']['id']}:{number}"


def read(bot_id: str, update: Json) -> Iterator[Inbound | Blocking]:
    match update:
        case {"message": {"chat": {"type": "private"}} as message}:
            yield from _message(bot_id, message, None)
        case {"edited_message": {"chat": {"type": "private"}, "edit_date": edited} as message}:
            yield from _message(bot_id, message, datetime.fromtimestamp(edited, UTC), str(update["update_id"]))
        case {
            "callback_query": {"id": tap_id, "from": user, "data": tap, "message": {"chat": {"type": "private"}} as on}
        }:
            tapped = {"message_id": f"tap:{tap_id}", "tap": tap, "text": "A tap", "quotes": [message_id(bot_id, on)]}
            yield Inbound(**_from(user), sent_at=clock.now(), **tapped)
        case {"my_chat_member": {"chat": {"type": "private"}, "from": user, "new_chat_member": {"status": status}}}:
            yield Blocking(sender=_from(user)["sender"], problem=BLOCKED if status == "kicked" else None)


def _from(user: Json) -> Json:
    label = f"@{user['username']}" if user.get("username") else user["first_name"]
    return {"sender": {"user": str(user["id"])}, "sender_label": label, "address": {"chat_id": str(user["id"])}}


def _message(bot_id: str, message: Json, edited_at: datetime | None, version: str = "") -> Iterator[Inbound]:
    words, in_album = _words(message), "media_group_id" in message
    # A live location is edited every few seconds.
    if edited_at and "location" in message:
        return
    blocks = rich_messages.every_block(message.get("rich_message", {}).get("blocks", []))
    media, length = [file for each in [message, *blocks] for file in _files(each)], units(message.get("text", ""))
    # Each kind of content is an object under its own name, and Telegram keeps adding kinds.
    kinds = [name for name, value in message.items() if isinstance(value, dict) and name not in _ABOUT_A_MESSAGE]
    notes = [] if words or media or message.keys() & _NOT_WRITTEN else [placeholder(each) for each in kinds[:1]]
    if words or media or notes:
        yield Inbound(
            **_from(message["from"]),
            message_id=message_id(bot_id, message),
            copy_id=f"edit{version}" if edited_at else f"{message['message_id']:012d}" * in_album,
            sent_at=edited_at or datetime.fromtimestamp(message["date"], UTC),
            edited_at=edited_at,
            text=words,
            notes=notes,
            media=media,
            in_album=in_album,
            may_go_on=length >= SPLITS_FROM,
            is_cut_anywhere=length >= LONGEST_TEXT,
            captions={str(message["message_id"]): words} if in_album else {},
            forwarded="forward_origin" in message or "via_bot" in message,
            quotes=_quotes(bot_id, message),
        )


def _words(message: Json) -> str:
    if place := message.get("location"):
        return f"📍 {message.get('venue', {}).get('title', 'A location')}: {place['latitude']}, {place['longitude']}"
    entities = message.get("entities") or message.get("caption_entities") or []
    words = telegram_entities.as_markdown(message.get("text") or message.get("caption") or "", entities)
    words = words or rich_messages.as_markdown(message.get("rich_message", {}).get("blocks", []))
    # The part of a message that a reply picks out is what its "this" means.
    return f"{telegram_entities.quoted(message['quote']['text'])}\n\n{words}".strip() if "quote" in message else words


def _quotes(bot_id: str, message: Json) -> list[str]:
    if quoted := message.get("reply_to_message"):
        return [message_id(bot_id, quoted)]
    return ["a message of another chat"] * ("external_reply" in message)


def _files(message: Json) -> list[Media]:
    """An animation also comes as a document, and a photo in several sizes with the largest last."""
    if (kind := next((each for each in _FILES if each in message), None)) is None:
        return []
    file = message[kind][-1] if kind == "photo" else message[kind]
    name, media_type = file.get("file_name") or kind.replace("_", " "), file.get("mime_type") or _FILES[kind]
    return [Media(reference=file["file_id"], name=name, media_type=media_type, same_as=file["file_unique_id"])]
