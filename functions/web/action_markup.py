"""An action's text as HTML."""

import re
from collections import Counter

from markupsafe import Markup, escape

from threadbox.common import limits
from web import markdown

_NAMED = re.compile(r"⟨U\+[0-9A-F]{4,6}⟩")
_WORD = re.compile(r"\w+")
_ONLY_FORMATTING = re.compile(r"^[ \t>]*(?:\d+[.)] |(?:```|~~~) ?\w{0,20}$)", re.MULTILINE)
_KINDS_OF_LINE = {"+": "added", "-": "removed", "@": "heading"}


def exact(text: str) -> Markup:
    """With the names of invisible characters marked."""
    return Markup(_NAMED.sub(r"<mark>\g<0></mark>", str(escape(text))))


def diff(text: str) -> Markup:
    line = Markup('<span class="%s">%s\n</span>')
    return Markup("").join(line % (_KINDS_OF_LINE.get(each[:1], ""), exact(each)) for each in text.split("\n"))


def plan(text: str) -> tuple[Markup, bool]:
    """Rendered, and whether that shows every word. Markdown can hide some: in a link, a definition or a spare cell."""
    if len(text) > limits.BODY_BYTES:
        return Markup(), False
    rendered = markdown.render(text)
    written, shown = _ONLY_FORMATTING.sub("", text), rendered.striptags()
    return rendered, not Counter(_WORD.findall(written.replace("_", " "))) - Counter(
        _WORD.findall(shown.replace("_", " "))
    )
