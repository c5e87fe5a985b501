"""Trimming what a reply repeats. In doubt, everything is kept."""

import re

import quotequail

SOUGHT_IN, LONGEST_LINE = 300, 300
"""Lines, and characters of each. The library's time grows with the square of what it is given."""
SIGNATURE_LINES = 10
_FORWARDED = re.compile(r"(?:fwd?|wg|tr|rv|enc|i|vs|vb|vl|pd|doorst|ilt|转发|轉寄|転送|전달)\s?[:：]", re.IGNORECASE)


def without_history(whole: str, subject: str) -> str:
    """A forward, and a reply between or below its quotes, stay whole."""
    if _FORWARDED.match(subject):
        return whole
    lines = _without_signature(whole.split("\n"))
    top = lines[: _known_history_at(lines) or _last_quote_at(lines) or len(lines)]
    return "\n".join(_without_signature(top)).strip()


def _known_history_at(lines: list[str]) -> int | None:
    # Outlook's headers are bold once its HTML has become Markdown.
    start = [line[:LONGEST_LINE].replace("**", "") for line in lines[:SOUGHT_IN]]
    found = quotequail.unwrap("\n".join(start)) or {}
    # It calls Outlook's way of quoting a forward.
    is_outlook = found.get("type") == "forward" and not any("orwarded" in line for line in start)
    is_quoted = found.get("type") == "reply" and not found.get("text_bottom") and _all_quoted(lines[SOUGHT_IN:])
    return found["text_top"].count("\n") + 1 if (is_outlook or is_quoted) and found.get("text_top") else None


def _last_quote_at(lines: list[str]) -> int | None:
    """For a language that the library does not know: the only quote, at the end, under a line that ends in a colon."""
    first = next((index for index, line in enumerate(lines) if line.startswith(">")), 0)
    above = [index for index in range(first) if lines[index].strip()]
    is_introduced = len(above) > 1 and lines[above[-1]].rstrip().endswith(":")
    return above[-1] if is_introduced and _all_quoted(lines[first:]) else None


def _all_quoted(lines: list[str]) -> bool:
    return all(line.startswith(">") or not line.strip() for line in lines)


def _without_signature(lines: list[str]) -> list[str]:
    last = lines[-SIGNATURE_LINES:]
    is_signed = "-- " in last and not any(line.startswith(">") for line in last[last.index("-- ") :])
    return lines[: last.index("-- ") - len(last)] if is_signed else lines
