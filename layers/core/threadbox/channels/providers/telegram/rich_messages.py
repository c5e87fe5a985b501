"""Telegram's rich messages, which are blocks and have no text, as Markdown."""

from collections.abc import Iterator
from textwrap import indent
from typing import Any

from threadbox.channels.formatting.markdown_table import markdown_table
from threadbox.channels.providers.telegram.telegram_entities import marked, quoted
from threadbox.threads.posts.nested_markdown import fenced

Json = dict[str, Any]

_HOLDING_WORDS = ("text", "alternative_text", "expression", "button", "credit")
_QUOTES = ("blockquote", "expandable_blockquote", "pullquote")


def as_markdown(blocks: list[Json]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks)))


def every_block(blocks: list[Json]) -> Iterator[Json]:
    for each in blocks:
        yield each
        yield from every_block([*each.get("blocks", []), *each.get("items", [])])


def _block(block: Json) -> str:
    """A kind that is not known here still gives the words that it has."""
    own = [_text(block.get(name)) for name in ("summary", "text", "expression")]
    after = [_text(block.get(name)) for name in ("caption", "credit")]
    match block:
        case {"type": "heading"}:
            return f"{'#' * min(block.get('size', 1), 6)} {own[1]}"
        case {"type": "pre"}:
            return fenced(own[1], block.get("language", ""))
        case {"type": "divider"}:
            return "---"
        case {"type": "list", "items": items}:
            return "\n".join(map(_item, items))
        case {"type": "table", "cells": rows}:
            own = [markdown_table([_cells(row) for row in rows])]
        case {"location": place}:
            own = [f"📍 A location: {place['latitude']}, {place['longitude']}"]
    words = "\n\n".join(filter(None, [*own, as_markdown(block.get("blocks", [])), *after]))
    return quoted(words) if block["type"] in _QUOTES else words


def _item(item: Json) -> str:
    mark = f"{item['value']}. " if "value" in item else "- "
    box = ("[x] " if item.get("is_checked") else "[ ] ") * bool(item.get("has_checkbox"))
    return mark + box + indent(as_markdown(item["blocks"]), " " * len(mark)).lstrip(" ")


def _cells(row: list[Json]) -> list[str]:
    return [each for cell in row for each in [_text(cell.get("text")), *[""] * (min(cell.get("colspan", 1), 20) - 1)]]


def _text(rich: object) -> str:
    match rich:
        case str():
            return rich
        case list():
            return "".join(map(_text, rich))
        case {"type": "url", "text": inner, "url": url}:
            return _text(inner) if _text(inner) == url else f"{_text(inner)} ({url})"
        case {"type": "code" | "strikethrough" as kind, "text": inner}:
            return marked({"type": kind}, _text(inner))
        case dict():
            return " ".join(filter(None, (_text(rich.get(name)) for name in _HOLDING_WORDS)))
    return ""
