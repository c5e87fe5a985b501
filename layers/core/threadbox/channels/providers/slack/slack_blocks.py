"""A message as Slack's blocks. In rich text nothing is markup, so an agent's `<!channel>` stays text."""

import re
from html import escape
from itertools import groupby
from typing import Any

from threadbox.channels.formatting import spans
from threadbox.channels.formatting.button_titles import button_titles
from threadbox.channels.formatting.spans import Span
from threadbox.common import text
from threadbox.model.messages import Outbound

TITLE_LENGTH, NOTIFICATION_LENGTH = 30, 300
MOST_SPANS = 80
"""Slack refuses a message whose blocks are too large, so one with more goes without its formatting."""
_STYLES = {spans.BOLD: "bold", spans.ITALIC: "italic", spans.STRUCK: "strike", spans.CODE: "code"}
_ADDRESS = re.compile(r"(https?://[A-Za-z0-9][\w.:/?#@!$&*+,;=%~-]*[\w/#=])", re.ASCII)

Json = dict[str, Any]


def content(message: Outbound) -> Json:
    found, plain = spans.spans(message.text), spans.plain(message.text)
    if len(found) + len(_ADDRESS.findall(plain)) > MOST_SPANS:
        # Struck words would read as meant.
        unformatted = "".join(f"~~{each.text}~~" if spans.STRUCK in each.marks else each.text for each in found)
        found = [Span(unformatted, frozenset({spans.BLOCK}))]
    sections = [
        {"type": "rich_text_preformatted", "elements": [{"type": "text", "text": "".join(each.text for each in run)}]}
        if is_a_block
        else {"type": "rich_text_section", "elements": [element for each in run for element in _elements(each)]}
        for is_a_block, run in groupby(found, lambda each: spans.BLOCK in each.marks)
    ]
    titles = button_titles(message.buttons, TITLE_LENGTH) if message.buttons else []
    buttons = [
        {
            "type": "button",
            "action_id": each.tap,
            "value": each.tap,
            "text": {"type": "plain_text", "text": title, "emoji": False},
        }
        for each, title in zip(message.buttons, titles, strict=True)
    ]
    blocks = [{"type": "rich_text", "elements": sections}, *[{"type": "actions", "elements": buttons}] * bool(buttons)]
    return {"text": escape(text.cut(plain, NOTIFICATION_LENGTH), quote=False), "blocks": blocks, "parse": "none"}


def _elements(span: Span) -> list[Json]:
    style = {"style": {_STYLES[each]: True for each in sorted(span.marks)}} if span.marks else {}
    pieces = [span.text] if spans.CODE in span.marks else _ADDRESS.split(span.text)
    return [
        ({"type": "link", "url": piece} if index % 2 else {"type": "text", "text": piece}) | style
        for index, piece in enumerate(pieces)
        if piece
    ]
