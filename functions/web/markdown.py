"""A post's text as HTML. If formatting it would cost too much, it is shown as it was written."""

import re
from dataclasses import dataclass
from html import escape, unescape
from typing import Any

import nh3
from markupsafe import Markup

from threadbox.common import literal_marks
from threadbox.common.markdown_events import TooIntricate, events
from web import allowance, colouring, links
from web.review import diff_markup, diffs

# Room is counted in characters of HTML, and each step of writing it counts as some more.
STEP = 12
ROOM_PER_CHARACTER = 60
LEAST_ROOM, MOST_ROOM = 20_000, 500_000
MOST_DEPTH = 64
SHORT_CELL = 20
"""A table's cell of up to so many characters stays on one line."""

_PLAIN_TAGS = {
    "Paragraph": "p",
    "HtmlBlock": "p",
    "Item": "li",
    "TableRow": "tr",
    "Emphasis": "em",
    "Strong": "strong",
    "Strikethrough": "del",
}
_EMPTY_TAGS = {"SoftBreak": "<br>\n", "HardBreak": "<br>\n", "Rule": "<hr>\n"}
_INLINE_ENDS = ("</em>", "</strong>", "</del>", "</a>")
_TASKS = {
    True: '<span class="task done" role="img" aria-label="Done"></span>',
    False: '<span class="task" role="img" aria-label="Not done"></span>',
}
_ALIGNMENTS = {"left", "center", "right"}
_TAG = re.compile("<[^>]*>")
_AS_WRITTEN = Markup(
    '<small>This is too much to format here, so it is shown as it was written.</small><p class="written">%s</p>'
)

# Markup in a post shows as text. The cleaner behind that is a second lock.
_CLEANER = nh3.Cleaner(
    tags={
        *_PLAIN_TAGS.values(),
        *(
            "a",
            "blockquote",
            "br",
            "code",
            "div",
            "h1",
            "h2",
            "h3",
            "h4",
            "h5",
            "h6",
            "hr",
            "mark",
            "ol",
            "pre",
            "span",
        ),
        *("table", "tbody", "td", "th", "thead", "ul"),
    },
    attributes={
        "a": {"href", "title"},
        "ol": {"start"},
        "span": {"role", "aria-label", "data-old", "data-new"},
        "div": {"data-path"},
        "td": {"data-column"},
    },
    allowed_classes={
        "span": {*colouring.CLASSES, "task", "done", *diff_markup.CLASSES["span"]},
        "div": diff_markup.CLASSES["div"],
        "pre": {"mermaid"},
        "blockquote": {"callout", "note", "tip", "important", "warning", "caution"},
        "p": {"callout-title"},
        "td": {*_ALIGNMENTS, "long"},
        "th": {*_ALIGNMENTS, "long"},
    },
    url_schemes=links.SCHEMES,
    set_tag_attribute_values={"a": {"target": "_blank"}, "pre": {"tabindex": "0"}, "table": {"tabindex": "0"}},
)


def render(text: str, *, name_columns: bool = False) -> Markup:
    """With `name_columns` each cell carries its heading, for a table that may not scroll and is stacked instead."""
    page = allowance.current()
    room = max(LEAST_ROOM, min(ROOM_PER_CHARACTER * len(text), MOST_ROOM, page.room))
    writer = _Writer(room, colouring.Colouring(page), name_columns)
    try:
        # A page that has no room left does not even read a post that could not fit.
        if len(text) > room:
            raise TooIntricate
        for event in events(text, most_pieces=room // (2 * STEP)):
            writer.take(*event)
        return Markup(_CLEANER.clean("".join(writer.parts)))
    except TooIntricate:
        return _AS_WRITTEN % text
    finally:
        page.room -= max(room - writer.room, len(text))


@dataclass(slots=True)
class _Open:
    tag: str
    ending: str
    first_part: int
    address: str = ""


class _Writer:
    def __init__(self, room: int, colours: colouring.Colouring, name_columns: bool) -> None:
        self.parts: list[str] = []
        self.room, self._colours, self._name_columns = room, colours, name_columns
        self._open: list[_Open] = []
        self._language: str | None = None
        self._code: list[str] = []
        self._alignments: list[str] = []
        self._headings: list[str] = []
        self._column: int | None = None
        self._links = 0

    def take(self, kind: str, tag: str, detail: Any) -> None:
        if kind == "Start":
            self._start(tag, detail)
        elif kind == "End":
            self._end(self._open.pop())
        elif kind == "Code":
            self._write(f"<code>{_escaped(detail)}</code>")
        elif kind == "TaskListMarker":
            self._write(_TASKS[detail])
        elif kind in _EMPTY_TAGS:
            self._write(_EMPTY_TAGS[kind])
        elif self._language is not None:
            self._code.append(literal_marks.restored(detail))
            self._spend(len(self._code[-1]))
        elif self._column is None:
            self._text(detail)
        else:
            first, *others = literal_marks.LINE_BREAK.split(detail)
            self._text(first)
            for line in others:
                self._write("<br>")
                self._text(line)

    def _text(self, shielded: str) -> None:
        words = literal_marks.restored(shielded)
        if self._links or not ("://" in words or "@" in words):
            self._write(escape(words, quote=False))
            return
        for piece, address in links.split(words):
            shown = escape(piece, quote=False)
            self._write(f'<a href="{escape(address)}">{shown}</a>' if address else shown)

    def _start(self, tag: str, detail: Any) -> None:
        if len(self._open) == MOST_DEPTH:
            raise TooIntricate
        address = ""
        if name := _PLAIN_TAGS.get(tag):
            opening, ending = f"<{name}>", f"</{name}>"
        elif tag in ("Link", "Image"):
            address = ("mailto:" if detail["link_type"] == "Email" else "") + literal_marks.restored(detail["dest_url"])
            opening, ending = self._link(address, literal_marks.restored(detail["title"]))
        else:
            opening, ending = self._block(tag, detail)
        self._write(opening)
        self._open.append(_Open(tag, ending, len(self.parts), address))

    def _link(self, address: str, title: str) -> tuple[str, str]:
        """An image is a link too: fetching it would tell its host who is reading, and when."""
        self._spend(len(address))
        self._links += 1
        if not links.leads_somewhere(address) or any(each.ending == "</a>" for each in self._open):
            return "", ""
        titled = f' title="{escape(title)}"' if title else ""
        return f'<a href="{escape(address)}"{titled}>', "</a>"

    def _block(self, tag: str, detail: Any) -> tuple[str, str]:
        match tag:
            case "TableCell":
                self._column = 0 if self._column is None else self._column + 1
                return ("<th>", "</th>") if self._open[-1].tag == "TableHead" else ("<td>", "</td>")
            case "Table":
                self._alignments, self._headings = [each.lower() for each in detail], []
                return "<table>", "</tbody></table>"
            case "TableHead":
                return "<thead><tr>", "</tr></thead><tbody>"
            case "Heading":
                return f"<{detail['level'].lower()}>", f"</{detail['level'].lower()}>"
            case "List":
                return ("<ul>", "</ul>") if detail is None else (f'<ol start="{detail}">', "</ol>")
            case "CodeBlock":
                self._language = "" if detail == "Indented" else detail["Fenced"].partition(" ")[0]
                return "", ""
            case "BlockQuote" if detail:
                return (
                    f'<blockquote class="callout {detail.lower()}"><p class="callout-title">{detail}</p>',
                    "</blockquote>",
                )
            case _:
                return "<blockquote>", "</blockquote>"

    def _end(self, ended: _Open) -> None:
        if ended.tag in ("Link", "Image"):
            self._links -= 1
            self._write(self._unsaid(ended) + ended.ending)
            return
        if ended.tag == "TableCell":
            self._describe_cell(ended.first_part, self._column or 0)
        if ended.tag in ("TableHead", "TableRow"):
            self._column = None
        if self._language is not None:
            self._code_block("".join(self._code), self._language.lower())
            self._language, self._code = None, []
        self._write(ended.ending if ended.ending in _INLINE_ENDS else ended.ending + "\n")

    def _describe_cell(self, first_part: int, column: int) -> None:
        """A stylesheet cannot tell a cell that needs room from one that does not."""
        opening, words = self.parts[first_part - 1], unescape(_TAG.sub("", "".join(self.parts[first_part:])))
        classes = [self._alignments[column]] if self._alignments[column] in _ALIGNMENTS else []
        classes += ["long"] if len(words) > SHORT_CELL else []
        attributes = f' class="{" ".join(classes)}"' if classes else ""
        if opening == "<th>":
            self._headings.append(words)
        elif self._name_columns:
            attributes += f' data-column="{escape(self._headings[column])}"'
        self.room -= len(attributes)
        self.parts[first_part - 1] = f"{opening[:-1]}{attributes}>"

    def _code_block(self, code: str, language: str) -> None:
        """Colours are bounded by time, and must not cost a post its formatting. Nor must a diff's markup."""
        cost = diff_markup.HTML_PER_LINE * code.count("\n")
        files = (
            diffs.files_in(code)
            if language in ("diff", "patch") and code and cost < self.room - LEAST_ROOM // 2
            else []
        )
        cost += diff_markup.HTML_PER_FILE * len(files)
        if files and cost < self.room - LEAST_ROOM // 2:
            self._spend(cost)
            self.parts += [diff_markup.whole(each, self._colours) for each in files]
        else:
            self._write('<pre class="mermaid"><code>' if language == "mermaid" else "<pre><code>")
            self.parts += [self._colours.html(code, language), "</code></pre>"]

    def _unsaid(self, link: _Open) -> str:
        """A link without words shows its address. So does one to a path, unless its words already do."""
        words, address = "".join(self.parts[link.first_part :]), escape(link.address, quote=False)
        self._spend(len(words))
        if not words:
            return address
        if links.leads_somewhere(link.address) or address in words:
            return ""
        return f" (<code>{address}</code>)"

    def _write(self, html: str) -> None:
        self.parts.append(html)
        self._spend(len(html))

    def _spend(self, characters: int) -> None:
        self.room -= STEP + characters
        if self.room < 0:
            raise TooIntricate


def _escaped(shielded: str) -> str:
    return escape(literal_marks.restored(shielded), quote=False)
