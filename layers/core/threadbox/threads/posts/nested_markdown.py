"""Putting one post's Markdown in a document with others."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

MOST_EVENTS = 30_000

_INLINE = re.compile(
    r"\\.|(`{1,10})[^`\n]+\1(?!`)|<https?://[^\s<>]+>"
    r"|(?P<tag><(?=[A-Za-z/!?]))"
    r"|(?P<text>\[[^][]{0,999}\])?\[(?P<label>[^][]{1,999})\](?P<after>\[\]|:|\()?"
)


class _Outline(NamedTuple):
    code_lines: set[int]
    labels: set[str]
    open_fence: str


def contained(markdown: str, prefix: str) -> str:
    """No fence stays open, HTML shows as text as it does in the app, and links' labels get the prefix."""
    # Here, so that no other query's cold start pays for it.
    from threadbox.common.literal_marks import label_key

    if (outline := _outline(markdown)) is None:
        return fenced(markdown)

    def rewritten(part: re.Match[str], indent: int) -> str:
        if part["tag"]:
            return r"\<"
        if not part["label"]:
            return part[0]
        text, label, after = (part[name] or "" for name in ("text", "label", "after"))
        if after == "(" or label_key(label) not in outline.labels:
            return part[0].replace("<", r"\<")
        shown = "" if after == ":" and part.start() == indent else text or f"[{label}]"
        return f"{shown}[{prefix}{label}]{after.strip('[]')}".replace("<", r"\<")

    def prose(line: str) -> str:
        indent = len(line) - len(line.lstrip(" >"))
        return _INLINE.sub(lambda part: rewritten(part, indent), line)

    lines = re.split(r"\r\n|\r|\n", markdown)
    lines = [line if number in outline.code_lines else prose(line) for number, line in enumerate(lines)]
    return "\n".join([*lines, outline.open_fence] if outline.open_fence else lines)


def fenced(text: str, language: str = "") -> str:
    fence = backticks_around(text).ljust(3, "`")
    return f"{fence}{language}\n{text}\n{fence}"


def backticks_around(text: str) -> str:
    """More than any run in it, so that none of those closes them."""
    return "`" * (1 + max(map(len, re.findall("`+", text)), default=0))


def _outline(markdown: str) -> _Outline | None:
    """None if the text is too intricate to go through."""
    import pyromark

    from threadbox.common import literal_marks

    # A line that follows shows whether the last fence swallows it.
    source = literal_marks.without_html(markdown) + "\n\nnext"
    encoded = source.encode()
    line_ends = list(accumulate(len(line) + 1 for line in encoded.split(b"\n")))
    code_lines, open_fence = set[int](), ""
    for count, (event, place) in enumerate(pyromark.events_with_range(source, merge_text=True)):
        if count == MOST_EVENTS:
            return None
        if event == {"End": "CodeBlock"}:
            start, end = place["start"], place["end"]
            code_lines.update(range(bisect_right(line_ends, start), bisect_right(line_ends, end - 1) + 1))
            if end == len(encoded) and (fence := re.match(b"`+|~+", encoded[start:].lstrip())):
                open_fence = fence[0].decode()
    return _Outline(code_lines, set(map(literal_marks.label_key, pyromark.reference_definitions(source))), open_fence)
