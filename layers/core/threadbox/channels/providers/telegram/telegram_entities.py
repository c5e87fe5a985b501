"""Telegram keeps formatting apart from the text. What changes the meaning is put back, as Markdown."""

import re
from typing import Any

from threadbox.threads.posts.nested_markdown import backticks_around, fenced

Json = dict[str, Any]

_QUOTES = ("blockquote", "expandable_blockquote")
_KEPT = (*_QUOTES, "strikethrough", "text_link", "code", "pre")
"""The outermost first."""
_MOST = 100
"""As many as Telegram allows in a message."""


def as_markdown(words: str, entities: list[Json]) -> str:
    kept = [each for each in entities if each["type"] in _KEPT][:_MOST]
    kept.sort(key=lambda each: (each["offset"], -each["length"], _KEPT.index(each["type"])))
    encoded = words.encode("utf-16-le")
    return _stretch(encoded, 0, len(encoded) // 2, kept).strip("\n")


def quoted(words: str) -> str:
    return "\n".join(f"> {line}" for line in words.split("\n"))


def _stretch(encoded: bytes, start: int, end: int, entities: list[Json]) -> str:
    """Positions count UTF-16 units. Two entities that overlap are always one within the other."""
    written = ""
    while entities:
        outer, *entities = entities
        until = outer["offset"] + outer["length"]
        inner = [each for each in entities if each["offset"] < until]
        written += encoded[2 * start : 2 * outer["offset"]].decode("utf-16-le", "replace")
        is_a_block = outer["type"] in (*_QUOTES, "pre")
        written += "\n" * (is_a_block and written[-1:] not in ("", "\n"))
        written += marked(outer, _stretch(encoded, outer["offset"], until, inner))
        start, entities = until, entities[len(inner) :]
        written += "\n" * (is_a_block and start < end and encoded[2 * start :][:2] != b"\n\0")
    return written + encoded[2 * start : 2 * end].decode("utf-16-le", "replace")


def marked(entity: Json, words: str) -> str:
    match entity["type"]:
        case "text_link":
            return f"{words} ({entity['url']})"
        case "strikethrough":
            return re.sub(r"\S(?:.*\S)?", r"~~\g<0>~~", words)
        case "code":
            ticks = backticks_around(words)
            return f"{ticks} {words} {ticks}" if "`" in words else f"`{words}`"
        case "pre":
            return fenced(words, entity.get("language", ""))
    # Without an empty line, what follows would be part of the quote.
    return f"{quoted(words)}\n"
