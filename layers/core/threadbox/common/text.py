"""Titles, previews and matching."""

import json
import unicodedata

import regex

from threadbox.common import limits, markup

_SPACE = regex.compile(r"\s")
_BREAKS = regex.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_GRAPHEME = regex.compile(r"\X")
# Accents, and the vowel points that Hebrew and Arabic may leave out. In other scripts a mark is part of the letter.
_ACCENT = regex.compile(r"[\p{InCombiningDiacriticalMarks}[\p{Mn}&&[\p{InHebrew}\p{InArabic}]]]", regex.V1)
# Letters whose stroke is no accent, and the character at which SQLite would stop reading.
_PLAINER = str.maketrans("łøđħı\0", "lodhi ")
# Keyboards and editors swap these for the plain ones unasked.
_AS_TYPED = str.maketrans(
    dict.fromkeys("‘’‚‛‹›′ʹʻʼ´", "'") | dict.fromkeys("“”„‟«»″〝〞〟", '"') | dict.fromkeys("‐‑‒–—―−⸺⸻﹘־", "-")
)
# Such as soft hyphens, joiners and the selectors of an emoji's style.
_UNSEEN = regex.compile(r"\p{Default_Ignorable_Code_Point}+")
# Normalising sorts each run of marks in quadratic time. Unicode's stream-safe format allows 30, which no script needs.
_TOO_MANY_MARKS = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+")
_FLAGS = regex.compile(r"(?:\p{Regional_Indicator}{2})+(?=\p{Regional_Indicator})")
_PLAN = regex.compile(r"\A\s*/plan(?:\s+|\Z)", regex.IGNORECASE)
_LINES_TRIED = 10


def cut(text: str, length: int) -> str:
    """At most `length` code points, ending between whole characters as a reader sees them."""
    if len(text) <= length:
        return text
    return without_last_character(text[:length]).rstrip() + "…"


def without_last_character(text: str) -> str:
    """As a reader sees it, and so without any part of one that a cut has left."""
    # For each flag in a row, \X would count back to the row's start. Letters of the same length stand in for them.
    alike = _FLAGS.sub(lambda flags: "x" * len(flags[0]), text)
    return text[: max(grapheme.start() for grapheme in _GRAPHEME.finditer(alike))]


def one_line(text: str) -> str:
    return _BREAKS.sub(" ", text).strip()


def room_taken(as_json: str) -> int:
    """A result is escaped once more on its way out, by MCP's text copy or by Lambda."""
    return len(as_json.encode()) + as_json.count('"') + as_json.count("\\")


def fitting(text: str, room: int) -> str:
    """As much of the text's start as takes at most `room`."""
    while (size := room_taken(json.dumps(text, ensure_ascii=False))) > room:
        text = text[: len(text) * room // size]
    return text


def boundary_after(text: str, start: int, end: int) -> int:
    """Where the next word begins, or in a script without spaces the next whole character, before `end`."""
    if space := _SPACE.search(text, start, end):
        return space.end()
    return next((grapheme.end() for grapheme in _GRAPHEME.finditer(text, start, end)), end)


def without_plan(text: str) -> str:
    """A message that begins with /plan asks for a plan."""
    return _PLAN.sub("", text, 1)


def first_line(text: str) -> str:
    """The first with words in it, which a code fence, a rule or /plan has not."""
    text = without_plan(text).strip() or text
    lines = [cut(line.strip(), limits.NAME) for line in text.strip().splitlines()[:_LINES_TRIED]]
    return next((line for line in lines if markup.removed(line).strip()), lines[0])


def path_from(folder: str, path: str) -> str:
    """A path in the folder, without the folder. Any that could lead out of it, or seem to, stays whole."""
    rest = path.removeprefix(folder.rstrip("/") + "/")
    return path if {"", ".."} & {*rest.split("/")} or rest.startswith("~") else rest


def plain(line: str) -> str:
    """A title is often a post's first line, with Markdown's marks still on it."""
    return markup.removed(line).strip() or line


def preview(markdown: str) -> str:
    opening = markdown.lstrip()[: limits.PREVIEW * 10]
    return cut(" ".join(plain(opening).split()), limits.PREVIEW)


def searchable(text: str) -> str:
    """Without case, accents, widths or typography. A change here needs a new `FORMAT` of the search index."""
    if text.isascii():
        return text.lower().replace("\0", " ")
    typed = _TOO_MANY_MARKS.sub(r"\1", _UNSEEN.sub("", text)).translate(_AS_TYPED)
    return unicodedata.normalize(
        "NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", typed).casefold()).translate(_PLAINER)
    )


def has_every_word(text: str, query: str) -> bool:
    folded = searchable(text)
    return all(word in folded for word in searchable(query).split())
