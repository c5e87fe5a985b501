"""Hiding from the Markdown parser the characters that only look like marks, as in `__init__.py` or `src/**/*.py`.

Each is swapped for a noncharacter, which the parser takes for a letter, and swapped back in what it returns. Code
therefore comes through unchanged, and nothing here needs to know where code is. Every pattern takes linear time.
"""

import re

import regex

MOST_MARKERS = 16
"""Of quotes and lists, at the start of one line. The parser goes through all open ones again for each later line."""

_MARKS, _SHIELDS = "*_~|\\[", "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5"
NOTHING = "\ufdd6"
"""A letter to the parser, and nothing to the reader."""
_HIDE, _SHOW = str.maketrans(_MARKS, _SHIELDS), str.maketrans(_SHIELDS, _MARKS, NOTHING)
_RESERVED = re.compile(f"[\0{_SHIELDS}{NOTHING}]")

LINE_BREAK = re.compile(f"<{NOTHING}br ?/?>", re.IGNORECASE)
"""A shielded `<br>`."""

# `re` is several times as quick as `regex`, which serves only where `re` cannot.
_MARKER = r"[ \t]*+(?:>|[-*+][ \t]|[0-9]{1,9}[.)][ \t])"
_TOO_DEEP = re.compile(rf"^(?![-* \t]*+$)(?:{_MARKER}){{{MOST_MARKERS}}}[ \t]*+(?={_MARKER})", re.MULTILINE)
_TAG = re.compile(
    r"<(?<!\\<)(?<!\]\(<)(?<!\]: <)(?=[A-Za-z/!?])(?![A-Za-z][\w+.-]{1,31}:[^\s<>]*+>|[\w.+-]++@[\w.-]++>)", re.ASCII
)
_WINDOWS_PATH = re.compile(r"\\(?:(?<=\b[A-Za-z]:\\)(?!\\)|(?<![\w\\]\\)\\\w[\w.$-]*+\\\w)[^\s`|]*")
# One backslash that escapes nothing shows that the word's others are meant too, as in `\d+\.\d+` and `..\..\src`.
_BACKSLASHED = re.compile(r"(?<![^\s`|])(?>(?:[^\s`|\\]|\\[^A-Za-z0-9\s`|])*)\\[A-Za-z0-9][^\s`|]*+")
_ADDRESS = re.compile(r"https?://[^\s<>`*|\\)\]]*[^\s<>`*|\\)\]_~]")
_LITERAL = re.compile(
    r"""(?=[\\_~\[*])(?:
      (?P<escaped>\\.)
    | (?<!\w)__(?:[a-z0-9]++(?>(?:_[a-z0-9]++)*)|[A-Z0-9]++(?>(?:_[A-Z0-9]++)*))__(?!\w)  # __init__
    | (?<=/)_\w*+(?<=_) | (?<!\w)_\w*+(?<=_)(?=/|\.\w)                              # app/_layout_.tsx
    | (?<!~)~(?!~)                                                                  # ~5
    | (?<=[A-Za-z0-9])\[(?=[^\[\]]*+\]\((?!https?:))                                # calls[0](x)
    | (?<=/)\*++(?=/|\.\w)                                                          # src/**/a.py
    | (?<!\*)\*(?=/|\.\w)                                                           # *.py
    | (?<![\w*])\*\*(?=/)(?![^*\n]*+(?<![\s/])\*\*(?!/))                            # **/a.py, but not **/api**
    | (?<=[A-Za-z0-9])\*(?=[A-Za-z0-9])                                             # 2*3
    | (?<=\()\*(?=\)) | (?<=")\*(?=") | (?<=')\*(?=')                               # COUNT(*)
    )""",
    re.VERBOSE,
)
# As in `src/**,` and `x**2`. The same stars end the bold in `**src/**,` and `**Step**2`.
_LITERAL_UNLESS_CLOSING = re.compile(
    r"""(?=\*)(?:
      (?P<opened>(?<![\w/*])\*++[^\s*/][^*\n]*+\*++)
    | (?<=[/_])\*++(?=[,;:)"']) | (?<=[A-Za-z0-9)])\*\*(?=[0-9])
    )""",
    re.VERBOSE,
)
# Markdown wants a space outside a mark that has punctuation inside it, and these scripts write no spaces.
_CJK = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\u3000-\u303f\u30fb\u30fc\uff00-\uffef]")
_ENDS_WORDS = regex.compile(r"[[\p{P}\p{S}]--[\p{Ps}\p{Pi}~\\]][\p{L}\p{N}]", regex.V1)
_STARTS_WORDS = regex.compile(r"[\p{L}\p{M}\p{N}][[\p{P}\p{S}]--[\p{Pe}\p{Pf}]]", regex.V1)
_EMPHASIS = re.compile(r"\*+|~~")
_DEFINITION = re.compile(rf"^((?>(?:{_MARKER})*)[ \t]*+)(\[([^\[\]]++)\]:)", re.MULTILINE)
_LABEL = re.compile(r"\[([^\[\]]++)\]")
_DELIMITER_ROW = re.compile(r"[ \t>]*+(?=.*\|)\|?[ \t]*+:?-++:?[ \t]*+(?>(?:\|[ \t]*+:?-++:?[ \t]*+)*)\|?[ \t]*+")
_CODE = re.compile(r"(?<![`\\])(`{1,3}+)(?!`).+?(?<!`)\1(?!`)")
_PIPE = re.compile(r"\|(?<!\\\|)")


def without_html(markdown: str) -> str:
    """The same lines, with no HTML in them and not nested without end."""
    lines = _RESERVED.sub("\ufffd", markdown).replace("\r\n", "\n").replace("\r", "\n")
    return _TAG.sub(f"<{NOTHING}", _TOO_DEEP.sub(rf"\g<0>{NOTHING}", lines))


def shielded(markdown: str) -> tuple[str, int]:
    """Also how many cells its tables may have, since the parser fills every short row."""
    words = _WINDOWS_PATH.sub(lambda path: _hidden(path[0], "\\"), without_html(markdown))
    if "\\" in words:
        words = _BACKSLASHED.sub(lambda word: re.sub(r"\\[*_~\[]?", lambda it: it[0].translate(_HIDE), word[0]), words)
    words = _ADDRESS.sub(lambda address: _hidden(address[0], "_~"), words)
    words = _LITERAL.sub(lambda found: found["escaped"] or found[0].translate(_HIDE), words)
    words = _LITERAL_UNLESS_CLOSING.sub(lambda found: found["opened"] or found[0].translate(_HIDE), words)
    return _with_whole_rows(_without_unused_definitions(with_cjk_emphasis(words)))


def with_cjk_emphasis(words: str) -> str:
    return words if words.isascii() else _EMPHASIS.sub(_as_if_beside_a_letter, words)


def restored(words: str) -> str:
    return words if words.isascii() else words.translate(_SHOW)


def label_key(label: str) -> str:
    """Labels of links match if these are equal."""
    return " ".join(restored(label).split()).casefold()


def _hidden(words: str, marks: str) -> str:
    for mark in marks:
        words = words.replace(mark, mark.translate(_HIDE))
    return words


def _as_if_beside_a_letter(mark: re.Match[str]) -> str:
    start, end = mark.span()
    neighbours = mark.string[start - 1 : start] + mark.string[end : end + 1]
    if neighbours.isascii() or not _CJK.search(neighbours):
        return mark[0]
    if _ENDS_WORDS.match(neighbours):
        return NOTHING + mark[0]
    return mark[0] + NOTHING if _STARTS_WORDS.match(neighbours) else mark[0]


def _without_unused_definitions(words: str) -> str:
    """A line such as `[ERROR]: failed` defines a link, and would not be shown."""
    if "]:" not in words:
        return words
    used = set(map(label_key, set(_LABEL.findall(_DEFINITION.sub("", words)))))
    # The definitions after one that has become text would be text too, so each block goes one way as a whole.
    return "\n\n".join(
        block
        if "]:" not in block or any(label_key(label) in used for _, _, label in _DEFINITION.findall(block))
        else _DEFINITION.sub(rf"\1{NOTHING}\2", block)
        for block in words.split("\n\n")
    )


def _with_whole_rows(words: str) -> tuple[str, int]:
    """The parser ends a cell at a pipe even in code, and drops the cells that the heading has no column for."""
    if "|" not in words:
        return words, 0
    lines, columns, widest, cells = words.split("\n"), 0, 0, 0
    for number, line in enumerate(lines):
        if not line.strip(" \t"):
            columns = widest = 0
        elif "|" in line and number and _DELIMITER_ROW.fullmatch(line):
            columns = len(_cells(line))
            widest = max(widest, columns)
            lines[number - 1] = _with_whole_code(lines[number - 1], columns)
        elif columns and "|" in line:
            parts = _cells(_with_whole_code(line, columns))
            lines[number] = "|".translate(_HIDE).join(["|".join(parts[:columns]), *parts[columns:]])
        cells += widest
    return "\n".join(lines), cells


def _with_whole_code(row: str, columns: int) -> str:
    if "`" not in row or len(_cells(row)) == columns:
        return row
    return _CODE.sub(lambda code: _PIPE.sub("|".translate(_HIDE), code[0]), row)


def _cells(row: str) -> list[str]:
    """The pipes at the row's ends stay on its first cell and its last."""
    cells = _PIPE.split(row)
    if len(cells) > 1 and not cells[0].strip(" \t>"):
        cells[:2] = ["|".join(cells[:2])]
    if len(cells) > 1 and not cells[-1].strip(" \t"):
        cells[-2:] = ["|".join(cells[-2:])]
    return cells
