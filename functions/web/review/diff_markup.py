"""Diffs and text files as HTML. Line numbers are attributes, so that copying or quoting lines takes only their text."""

import re
from collections.abc import Iterator
from html import escape
from itertools import groupby
from pathlib import PurePosixPath

from web.colouring import Colouring
from web.review.diffs import ChangedFile, Line

MOST_LINES = 20_000
"""A longer diff is shown as plain text."""
MOST_FILES = 1_000
HTML_PER_LINE, HTML_PER_FILE = 60, 300
NAMED = re.compile(r"(?>(?:⟨U\+[0-9A-F]{4,6}⟩)+)")
CLASSES = {
    "div": {"diff-file", "diff-name", "diff", "exact"},
    "span": {"added", "removed", "heading", "same", "good", "danger", "badge", "file-path"},
}


def marked(html: str) -> str:
    """With the names of invisible characters marked."""
    return NAMED.sub(r"<mark>\g<0></mark>", html)


def whole(file: ChangedFile, colours: Colouring, *, with_headers: bool = False) -> str:
    named = name_of(file, file.count("added"), file.count("removed"))
    name = f'<div class="diff-name">{named}</div>' if file.path else ""
    lines = lines_of(file, colours, with_headers=with_headers)
    return f'<div class="diff-file" data-path="{escape(file.path)}">{name}{lines}</div>'


def name_of(file: ChangedFile, added: int, removed: int) -> str:
    path = marked(escape(f"{file.old_path} → {file.path}" if file.old_path else file.path))
    badges = "".join(f'<span class="badge">{each}</span>' for each in (file.change, "Binary" * file.is_binary) if each)
    counts = f'<span class="good">+{added}</span><span class="danger">−{removed}</span>' if added or removed else ""
    return f'<span class="file-path">{path}</span>{badges}{counts}'


def lines_of(file: ChangedFile, colours: Colouring, *, with_headers: bool = False, signs: int = 1) -> str:
    lines = [line for line in file.lines if with_headers or line.kind != "header"]
    shown = zip(lines, _coloured(lines, file.path, colours, signs), strict=True)
    return f'<div class="exact diff">{"".join(_line(*each) for each in shown)}</div>' if lines else ""


def _line(line: Line, html: str) -> str:
    old, new = f' data-old="{line.old}"' if line.old else "", f' data-new="{line.new}"' if line.new else ""
    return f'<span class="{"heading" if line.kind == "header" else line.kind}"{old}{new}>{marked(html)}\n</span>'


def _coloured(lines: list[Line], path: str, colours: Colouring, signs: int) -> Iterator[str]:
    language = PurePosixPath(path).suffix[1:] or PurePosixPath(path).name
    for is_code, run in groupby(lines, lambda line: line.kind not in ("heading", "header")):
        texts = [line.text for line in run]
        # Colours would break up the name of an invisible character.
        if is_code and language and not any("⟨U+" in each for each in texts):
            code = colours.lines("\n".join(each[signs:] for each in texts), language)
            yield from (escape(text[:signs]) + html for text, html in zip(texts, code, strict=True))
        else:
            yield from (escape(each, quote=False) for each in texts)
