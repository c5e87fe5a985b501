"""Markdown in a chat's own formatting.

It goes line by line, and changes only what clearly is markup. So no word is lost, code stays as it is, and the
time taken grows with the size and no faster.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from threadbox.channels.formatting.code_fences import Line, lines_of
from threadbox.channels.formatting.inline_marks import Token, tokens_of

LONGEST_PARSED = 4_000
"""A longer line goes as it is, because the parser's worst case grows faster than its input."""
MOST_MARKS = 5_000
"""With more outside its code, the whole text goes as it is. Each costs the parser as much as a line of words."""

_HEADING = re.compile(r" {0,3}#{1,6} +(?=\S)")
_START = re.compile(r"[ \t>]*+(?:(?P<bullet>[-*+]) +(?:\[(?P<task>[ xX])\] )?|[0-9]{1,9}[.)] +)?")
_RULE = re.compile(r" {0,3}([-*_])(?>(?: *+\1){2,}) *")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-:| \t]+")
_MAY_BE_MARKUP = re.compile(r"[*_~`\[<&\\]")
_IN_A_PATTERN = "/\\:.^$+?=)]}"
"""No formatting begins right after one of these."""
_PAIRED = re.compile(r"(?<![^\W_])([*_~]).*\1(?![^\W_])")
_WORD = re.compile(r"(?<!\S)(?![(<]?https?://)[^\s`]{3,200}?(?=[.,:;!?]?(?!\S))")


class Style(NamedTuple):
    """How a chat writes each thing. The defaults are for one that shows only plain text."""

    bold: str = ""
    italic: str = ""
    struck: str = "~~"
    """Without any mark, struck words would read as meant."""
    code: str = ""
    fence: str = ""
    link: str = "{words} ({url})"
    line_end: str = ""
    """What keeps the next line from being joined to this one."""
    takes_marks: bool = False
    """It would take the marks in a name such as `__init__.py` for formatting."""
    is_markdown: bool = False
    """It knows escapes, entities, and fences of any length with a language."""


PLAIN = Style()


@lru_cache(maxsize=4)
def formatted(markdown: str, style: Style) -> str:
    """Cached, since each part of a long post is sent by an attempt of its own."""
    made: list[str] = []
    lines = list(lines_of(markdown.replace("\r\n", "\n")))
    if len(_MAY_BE_MARKUP.findall("".join(line.text for line in lines if line.kind == "prose"))) > MOST_MARKS:
        return markdown
    for is_prose, group in groupby(lines, lambda line: line.kind == "prose"):
        block = list(group)
        made += _prose([line.text for line in block], style) if is_prose else _code(block, style)
    return "\n".join(made)


def literal(words: str, style: Style) -> str:
    """For text that is not Markdown, such as a label or a file's name."""
    if not style.takes_marks:
        return words
    return _WORD.sub(lambda word: f"{style.code}{word[0]}{style.code}" if _PAIRED.search(word[0]) else word[0], words)


def _code(lines: list[Line], style: Style) -> Iterator[str]:
    for text, kind, fence in lines:
        if kind == "code" or style.is_markdown or fence is None:
            yield text
            continue
        # A language would show as the code's first line. Anything longer than one is somebody's words.
        words = fence.info.strip() if kind == "opening" and not re.fullmatch(r"[\w+#.-]*", fence.info.strip()) else ""
        before = fence.before if kind == "opening" and fence.before.strip(" \t>") else ""
        yield from filter(None, [(before + words).rstrip(), style.fence])
    if lines[-1].kind != "closing" and style.fence and not style.is_markdown:
        yield style.fence


def _prose(lines: list[str], style: Style) -> Iterator[str]:
    for has_bars, group in groupby(enumerate(lines), lambda each: "|" in each[1]):
        block = list(group)
        if has_bars and style.fence and len(block) > 1 and _TABLE_RULE.fullmatch(block[1][1]):
            # No chat draws a table, and in a fixed width its columns at least line up.
            yield from [style.fence, *(line for _, line in block), style.fence]
            continue
        for index, line in block:
            goes_on = line.strip() and index + 1 < len(lines) and lines[index + 1].strip()
            yield _line(line, style) + (style.line_end if goes_on else "")


def _line(line: str, style: Style) -> str:
    if len(line) > LONGEST_PARSED:
        return line
    if _RULE.fullmatch(line):
        return "———"
    if heading := _HEADING.match(line):
        return f"{style.bold}{_inline(line[heading.end() :].strip(), style._replace(bold=''))}{style.bold}"
    start = _START.match(line)
    assert start
    if line.startswith(("    ", "\t")) and not start[0].strip():
        # It may be indented code.
        return line
    box = {None: "", " ": "☐ "}.get(start["task"], "☑ ")
    # A plus that became a minus would turn "added" into "removed".
    bullet = "+" if start["bullet"] == "+" else "-"
    marks = f"{line[: start.start('bullet')]}{bullet} {box}" if start["bullet"] else start[0]
    return marks + _inline(line[start.end() :], style)


def _inline(words: str, style: Style) -> str:
    if not _MAY_BE_MARKUP.search(words):
        return words
    return "".join(_Inline(tokens_of(words), style).pieces())


class _Inline:
    def __init__(self, tokens: list[Token], style: Style) -> None:
        self._tokens, self._style = tokens, style
        self._marks = {"Strong": style.bold, "Emphasis": style.italic, "Strikethrough": style.struck}
        self._closing: dict[int, int] = {}
        opened = []
        for index, token in enumerate(self._tokens):
            if token.kind == "start":
                opened.append(index)
            elif token.kind == "end":
                self._closing[opened.pop()] = index

    def pieces(self, start: int = 0, end: int | None = None) -> Iterator[str]:
        for is_text, group in groupby(
            self._between(start, len(self._tokens) if end is None else end), lambda each: each[1]
        ):
            words = "".join(each for each, _ in group)
            yield literal(words, self._style) if is_text else words

    def _between(self, start: int, end: int) -> Iterator[tuple[str, bool]]:
        """Each piece, and whether it is text as opposed to the chat's markup."""
        ends: dict[int, tuple[str, bool]] = {}
        style, index = self._style, start
        while index < end:
            token = self._tokens[index]
            if token.tag in ("Link", "Image"):
                yield self._link(index, "".join(self.pieces(index + 1, self._closing[index]))), False
                index = self._closing[index]
            elif token.kind == "start":
                is_text = self._is_text(index)
                ends[self._closing[index]] = (token.markup if is_text else self._marks[token.tag], is_text)
                yield ends[self._closing[index]]
            elif token.kind == "end":
                yield ends[index]
            elif token.kind == "code":
                mark, gap = (token.markup, " ") if style.code and "`" in token.content else (style.code, "")
                yield f"{mark}{gap}{token.content}{gap}{mark}", False
            elif token.kind in ("escape", "entity"):
                # In a Windows path or a pattern, a backslash is no escape.
                is_in_a_word = token.kind == "escape" and self._follows_a_path_or_pattern(index)
                is_meant = token.kind == "entity" or (token.content in "*_`[]#~|" and not is_in_a_word)
                if style.is_markdown:
                    yield "\\\\" * (is_in_a_word and token.content != "\\") + token.markup, False
                else:
                    yield token.content if is_meant else token.markup, True
            else:
                yield token.content, True
            index += 1

    def _follows_a_path_or_pattern(self, index: int) -> bool:
        r"""As in `src\_build`. The second backslash of `\*this one\*` is an escape, since the first was."""
        opening = ("escape", self._tokens[index].content.replace("]", "["))
        first = next((each for each in range(max(0, index - 4), index) if self._tokens[each][:2] == opening), index)
        return self._touches(first - 1, -1, _IN_A_PATTERN)

    def _is_text(self, index: int) -> bool:
        """Markdown would take the marks out of `__init__.py`, `src/*.py and lib/*.py`, `2*3*4` and `SUM(*)`."""
        token, closing = self._tokens[index], self._closing[index]
        inside = "".join(each.content for each in self._tokens[index + 1 : min(closing, index + 4)])
        if token.markup == "~" or (token.markup == "__" and inside.isidentifier()):
            return True
        if (before := {")": "(", '"': '"', "'": "'"}.get(inside[:1])) and self._touches(
            index - 1, -1, before, letters=False
        ):
            return True
        in_a_word = self._touches(index - 1, -1, _IN_A_PATTERN) or self._touches(closing + 1, 0, "/")
        return in_a_word or inside.startswith((".", "/")) or self._touches(closing - 1, -1, "/", letters=False)

    def _touches(self, index: int, at: int, others: str, *, letters: bool = True) -> bool:
        token = self._tokens[index] if 0 <= index < len(self._tokens) else None
        near = token.content[at] if token and token.kind in ("text", "escape", "entity") else " "
        return near in others or (letters and near.isascii() and near.isalnum())

    def _link(self, index: int, words: str) -> str:
        token = self._tokens[index]
        url, title = token.url, token.title
        if token.markup == "<":
            return self._tokens[index + 1].content
        if self._touches(index - 1, -1, "]"):
            # As in handlers[name](event).
            made = f"{'!' * (token.tag == 'Image')}[{words}]({url})"
        elif words in ("", url):
            made = url
        else:
            # A chat can open no path of a repository.
            made = (self._style.link if re.match("https?://[^ ()]+$", url) else PLAIN.link).format(words=words, url=url)
        return f"{made} “{title}”" if title else made
