"""Markdown's words without its marks, for the places that show one line of it."""

import re

_MAY_HAVE_MARKS = re.compile(r"[*_~`\[<&\\|]|^[ \t]*(?:[-+#>=])", re.MULTILINE)
_ONLY_A_RULE = re.compile(r"[-=*_|: \t]{3,}")
_CUT_LINK = re.compile(r"\[([^\[\]]*)\]\([^\s()\[]*…$")
_LONE_ROW = re.compile(r"\|.+\|")
_PIPE = re.compile(r"(`[^`]*`|\\.)|\|")
_INLINE_TAGS = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}


def removed(markdown: str) -> str:
    """It is meant for a post's opening, not for all of a long one."""
    if not _MAY_HAVE_MARKS.search(markdown):
        return markdown
    if _ONLY_A_RULE.fullmatch(markdown):
        return ""
    line = _CUT_LINK.sub(r"\1", markdown)
    # A table's first row becomes a title without the row that makes it a table.
    if _LONE_ROW.fullmatch(line):
        line = _PIPE.sub(lambda found: found[1] or " · ", line[1:-1])
        return " ".join(_words(line).split())
    return _words(line)


def _words(markdown: str) -> str:
    # Here, so that a cold start pays for the parser only if it meets a mark.
    from threadbox.common import literal_marks, markdown_events

    try:
        events = markdown_events.events(markdown, most_pieces=len(markdown))
    except markdown_events.TooIntricate:
        return markdown
    parts: list[str] = []
    numbers: list[int | None] = []
    in_row = False
    for kind, tag, detail in events:
        if kind in ("Text", "Code", "Html", "InlineHtml"):
            parts.append(literal_marks.LINE_BREAK.sub(" ", detail) if in_row and kind == "Text" else detail)
        elif tag == "TableCell":
            parts.append(" · " if kind == "Start" and in_row else "")
            in_row = True
        elif (kind, tag) == ("Start", "Item") and (number := numbers[-1]) is not None:
            parts.append(f"{number}. ")
            numbers[-1] = number + 1
        elif tag not in _INLINE_TAGS and kind != "TaskListMarker":
            if tag == "List":
                numbers = [*numbers, detail] if kind == "Start" else numbers[:-1]
            parts += ["\n"] if parts and not parts[-1].endswith(("\n", " ")) else []
            in_row = False
    return literal_marks.restored("".join(parts)).strip()
