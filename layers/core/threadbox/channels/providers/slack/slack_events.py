"""Reading Slack's events, taps and commands. Only direct messages count."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from threadbox.channels.formatting.markdown_table import markdown_table
from threadbox.channels.provider import ROOT
from threadbox.common import clock
from threadbox.model.messages import Inbound, Media

Json = dict[str, Any]

_BY_A_PERSON = (None, "file_share", "thread_broadcast", "me_message")
_MARKUP = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_ESCAPED = re.compile(
    r"<(?:[@#][A-Z0-9]{5,}|![a-z]+(?:\^[^<>|]*)?|(?:[a-z]+://|mailto:|tel:)[^<>|\s]+)(?:\|[^<>]*)?>|&(?:lt|gt|amp);"
)


def read(payload: Json) -> Iterator[Inbound]:
    match payload:
        case {"event": {"type": "message", "channel_type": "im", "channel": channel} as event}:
            yield from read_message(channel, event)
        case {"type": "block_actions", "user": user, "container": on, "actions": [{"value": tap, "action_ts": at}, *_]}:
            thread = on.get("thread_ts") and f"{on['channel_id']}:{on['thread_ts']}"
            tapped = {"tap": tap, "text": "A tap", "quotes": [f"{on['channel_id']}:{on['message_ts']}"]}
            yield Inbound(**_from(user["id"], thread), message_id=f"tap:{user['id']}:{at}", sent_at=_time(at), **tapped)
        case {"command": command, "user_id": user_id, "trigger_id": trigger, "text": words}:
            # A workspace may have had to give ours another name, such as /threadbox-new.
            said = f"/{command.rpartition('-')[2].lstrip('/')} {_as_typed(words)}".strip()
            yield Inbound(**_from(user_id, None), message_id=f"command:{trigger}", sent_at=clock.now(), text=said)


def read_message(channel: str, event: Json) -> Iterator[Inbound]:
    message, edited_at = event, None
    if event.get("subtype") == "message_changed":
        message, edited_at = event["message"], _time(event["ts"])
        # Slack also reports a link's preview, or a new reply, as a change.
        if "edited" not in message or message.get("text") == event.get("previous_message", {}).get("text"):
            return
    if message.get("bot_id") or message.get("subtype") not in _BY_A_PERSON:
        return
    shared = [each for each in message.get("attachments", []) if each.get("is_share")]
    own_id, root = f"{channel}:{message['ts']}", f"{channel}:{message.get('thread_ts', message['ts'])}"
    yield Inbound(
        **_from(message["user"], root if root != own_id else None),
        message_id=own_id,
        copy_id=event["ts"] if edited_at else "",
        sent_at=edited_at or _time(message["ts"]),
        edited_at=edited_at,
        text="\n\n".join(
            filter(None, (words for each in [message, *shared] for words in [_words(each), *_tables(each)]))
        ),
        forwarded=bool(shared),
        root=root,
        quotes=[root] if root != own_id else [],
        media=[
            Media(
                reference=each.get("url_private_download") or each.get("url_private", ""),
                same_as=each["id"],
                name=each.get("name") or "file",
                media_type=each.get("mimetype", ""),
            )
            for part in [message, *shared]
            for each in part.get("files", [])
        ],
    )


def _from(user_id: str, root: str | None) -> Json:
    return {
        "sender": {"user": user_id},
        "sender_label": user_id,
        "address": {"user": user_id} | ({ROOT: root} if root else {}),
    }


def _time(stamp: str) -> datetime:
    return datetime.fromtimestamp(float(stamp), UTC)


def _words(message: Json) -> str:
    """Only its blocks say which colons are an emoji, and which tildes strike words out."""
    words = _unescaped(message.get("text", ""))
    for element in _elements(message.get("blocks", [])):
        match element:
            case {"type": "emoji", "name": name, "unicode": points}:
                words = re.sub(rf":{re.escape(name)}:(?::skin-tone-[2-6]:)?", _emoji(points), words, count=1)
            case {"type": "text", "text": struck, "style": {"strike": True}}:
                words = re.sub(rf"(?<!~)~[*_]*{re.escape(struck.strip())}[*_]*~(?!~)", r"~\g<0>~", words, count=1)
    return words


def _tables(message: Json) -> list[str]:
    """A pasted table is not in the text. A link's preview can hold one too, which is not the person's."""
    own = [
        each for each in message.get("attachments", []) if not each.keys() & {"is_share", "from_url", "app_unfurl_url"}
    ]
    blocks = [block for each in [message, *own] for block in each.get("blocks", []) if block["type"] == "table"]
    return [markdown_table([[_cell(each or {}) for each in row] for row in block["rows"]]) for block in blocks]


def _cell(element: Json) -> str:
    match element:
        case {"elements": inner, "type": kind}:
            return ("\n" if kind in ("rich_text", "rich_text_list") else "").join(map(_cell, inner))
        case {"type": "link", "url": url}:
            return str(url) if element.get("text", url) == url else f"{element['text']} ({url})"
        case {"type": "emoji", "name": name}:
            return _emoji(element["unicode"]) if "unicode" in element else f":{name}:"
        case {"text": words, "style": {"strike": True}}:
            return f"~~{words}~~"
        case {"user_id": user_id}:
            return f"@{user_id}"
    return str(next((element[name] for name in ("text", "value", "channel_id", "range") if name in element), ""))


def _emoji(points: str) -> str:
    return "".join(chr(int(each, 16)) for each in points.split("-"))


def _as_typed(words: str) -> str:
    """A command's text is escaped only if the app's settings say so. One bare mark shows that it is not."""
    return words if re.search("[<>&]", _ESCAPED.sub("", words)) else _unescaped(words)


def _elements(blocks: list[Json]) -> Iterator[Json]:
    for each in blocks:
        yield each
        yield from _elements(each.get("elements", []))


def _unescaped(words: str) -> str:
    """As it was typed. Slack turns even a name such as setup.py into a link."""

    def shown(found: re.Match[str]) -> str:
        target, label = found[1], found[2]
        if not label or target.startswith(("#", "@", "!")):
            return label or target
        return (
            label
            if target.removeprefix("mailto:").removeprefix("tel:") in (label, f"http://{label}")
            else f"{label} ({target})"
        )

    return _MARKUP.sub(shown, words).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
