"""Markdown's words without its marks, for the places that show one line of it.

Only what clearly is markup goes: `2 * 3`, `snake_case` and `__init__.py` stay as they are.
"""

import regex

_RULE = r"(?:```|~~~)[\w+-]*[ \t]*$|[-=*_|: \t]*[-=*_]{3}[-=*_|: \t]*$"
_LINE_START = regex.compile(rf"^[ \t]*(?:{_RULE}|(?:#{{1,6}} +|>(?: |$)|[-*+] +(?:\[[ xX]\] )?)+)", regex.MULTILINE)
_TABLE_ROW = regex.compile(r"^[ \t]*\|(.*)\|[ \t]*$", regex.MULTILINE)
_INLINE = regex.compile(
    r"""
      (?<!`)(?P<ticks>`++)(?P<literal>[^`]+)(?P=ticks)
    | \\(?P<literal>[*`\[\]]|(?<!\w\\)[_\#])
    | <(?P<literal>https?://[^\s<>]+)>
    | (?P<literal>https?://[^\s*]+)
    | (?<!\w)!?\[(?P<marked>[^\[\]]*)\]\((?:[^()\s]|\([^()\s]*\))*+(?:\ "[^"]*")?(?:\)|(?<=…)$)
    | (?<![\w*/])(?P<stars>\*{1,3})(?P<marked>[^\s*/.].*?(?<![\s*/]))(?P=stars)(?![\w*])
    | \*\*(?P<marked>\w[^*\n]*(?<![\x00-\x7f]))\*\*
    | (?<!\w)(?P<bars>__?)(?!\w+__)(?P<marked>[^\s_].*?(?<![\s_]))(?P=bars)(?!\w)
    | ~~(?P<marked>[^\s~][^~\n]*)~~
    """,
    regex.VERBOSE,
)


def removed(markdown: str) -> str:
    lines = _LINE_START.sub("", markdown)
    return _inline(_TABLE_ROW.sub(lambda row: " · ".join(cell.strip() for cell in row[1].split("|")), lines))


def _inline(words: str) -> str:
    return _INLINE.sub(lambda found: found["literal"] or _inline(found["marked"]), words)
