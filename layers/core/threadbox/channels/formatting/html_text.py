"""A message's HTML as Markdown, without its scripts and remote pictures."""

import html
import re
from contextlib import suppress

import nh3
from markdownify import markdownify

MOST_HTML, MOST_TAGS = 500_000, 5_000
"""Beyond these only the text is taken, because converting takes time that grows with their square."""
_KEPT_TAGS = nh3.ALLOWED_TAGS - {"img"}


def markdown_of(page: str) -> str:
    safe = nh3.clean(page, tags=_KEPT_TAGS, clean_content_tags={"script", "style", "title"})
    if len(safe) <= MOST_HTML and safe.count("<") <= MOST_TAGS:
        with suppress(RecursionError):
            return markdownify(safe, heading_style="ATX", bullets="-", escape_underscores=False)
    return html.unescape(nh3.clean(re.sub(r"<(?=br|/p>|/li>|/div>|/tr>)", "\n<", safe), tags=set()))
