"""A post's text as HTML."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES
from pygments.util import ClassNotFound

LONGEST_HIGHLIGHTED = 10_000


def _highlighted(code: str, language: str, _: str) -> str:
    """An empty result leaves the code as plain text."""
    with suppress(ClassNotFound):
        if language and len(code) <= LONGEST_HIGHLIGHTED:
            return highlight(code, get_lexer_by_name(language, stripnl=False), HtmlFormatter(nowrap=True))
    return ""


# Markup in a post shows as text. The cleaner behind it is a second lock.
_PARSER = MarkdownIt("gfm-like", {"html": False, "breaks": True, "highlight": _highlighted})
_CLEANER = nh3.Cleaner(
    allowed_classes={"span": set(STANDARD_TYPES.values())},
    url_schemes={"http", "https", "mailto"},
    set_tag_attribute_values={"a": {"target": "_blank"}, "pre": {"tabindex": "0"}, "table": {"tabindex": "0"}},
)


def _image_as_link(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """Fetching a remote image would tell its host who is reading, and when."""
    image = tokens[index]
    return f'<a href="{escape(image.attrs["src"])}">{escape(image.content or image.attrs["src"])}</a>'


_PARSER.add_render_rule("image", _image_as_link)
# Or "setup.py" and "README.md" would become links to Paraguay and Moldova.
_PARSER.linkify.set({"fuzzy_link": False})  # type: ignore[union-attr]


def render(text: str) -> Markup:
    return Markup(_CLEANER.clean(_PARSER.render(text)))
