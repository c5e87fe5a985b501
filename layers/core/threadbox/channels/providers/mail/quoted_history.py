"""Trimming what a reply repeats, and telling a forward. In doubt, everything is kept."""

import re

import quotequail

from threadbox.channels.providers.mail.signatures import signature_at

SOUGHT_IN, LONGEST_LINE = 300, 300
"""Lines, and characters of each. The library's time grows with the square of what it is given."""
_FORWARDED = re.compile(r"(?:fwd?|wg|tr|rv|enc|i|vb|vl|pd|doorst|ilt|转发|轉寄|転送|전달)\s?[:：]", re.IGNORECASE)
_FORWARD_LINE = re.compile(
    r"^(?:-{2,} ?)?(?:(?:begin )?forwarded message|(?:anfang der )?weitergeleiteten? (?:nachricht|e-mail)"
    r"|message transféré|mensaje reenviado)(?::| ?-{2,})",
    re.IGNORECASE | re.MULTILINE,
)
_POINTS_BELOW = re.compile(
    r"\b(?:(?:see|answers?|answered|comments?|commented|repl(?:y|ies|ied)|responses?|notes?)\b.{0,30}\bbelow"
    r"|^below|in-?line|in (?:red|blue|green|bold)|unten|ci-dessous|abajo)\b",
    re.IGNORECASE,
)
_HEADER = re.compile(r"[^:：@]{1,20}[:：]")
_INTRODUCTION = re.compile(r"(?=.*(?:@|[0-9]|wrote|schrieb|écrit|escribió)).*:\s*")


def is_forward(whole: str, subject: str, *, is_reply: bool) -> bool:
    """Outlook lays out a forward just as it does a reply."""
    lines = whole.split("\n", SOUGHT_IN)
    history_at = _unmarked_history_at(lines)
    # A forward that a reply only repeats lies below the start of its history.
    top = "\n".join(lines[: SOUGHT_IN if history_at is None else history_at + 2])
    return bool(_FORWARDED.match(subject) or _FORWARD_LINE.search(top) or (history_at is not None and not is_reply))


def new_words(whole: str, name: str) -> str:
    """Quoted lines stay where there are answers between or below them."""
    lines = whole.split("\n")
    above = _without_signature(lines[: _unmarked_history_at(lines)], name)
    words = "\n".join(_without_signature(_without_last_quote(above), name)).strip()
    # An answer can be typed into the history itself, where nothing sets it apart.
    is_within = _POINTS_BELOW.search(words) and not any(map(_is_quoted, words.split("\n")))
    has_history = len(lines) > len(above) + 1 and _unmarked_history_at(lines) is not None
    return whole if is_within and len(words) < LONGEST_LINE and (has_history or any(map(_is_quoted, lines))) else words


def _unmarked_history_at(lines: list[str]) -> int | None:
    """History without a mark on each line follows a line such as "On … wrote:", or a block of headers."""
    # Outlook's headers are bold once its HTML has become Markdown.
    start = [line[:LONGEST_LINE].replace("**", "").rstrip() for line in lines[:SOUGHT_IN]]
    first_quote = next((index for index, line in enumerate(start) if _is_quoted(line)), len(start))
    # With a line of its own above, so that the top is never empty and its length is known.
    found = quotequail.unwrap("\n".join([".", *start[:first_quote]])) or {}
    # "From: staging" and "To: production" can be a person's own words.
    is_headed = found.get("type") == "forward" and found.get("from") and (found.get("date") or found.get("subject"))
    is_introduced = found.get("type") == "reply" and found.get("text") and first_quote == len(start)
    return found["text_top"].count("\n") if is_headed or is_introduced else _headers_at(start[:first_quote])


def _headers_at(lines: list[str]) -> int | None:
    """In a language that the library lacks: four labelled lines or more, with the sender's address in the first."""
    for index, line in enumerate(lines[:-3]):
        is_set_off = index == 0 or not lines[index - 1].strip("_- ")
        if is_set_off and re.search(r"[<\[]\S+@", line) and all(map(_HEADER.match, lines[index : index + 4])):
            return index
    return None


def _without_last_quote(lines: list[str]) -> list[str]:
    end = len(lines)
    while end and (_is_quoted(lines[end - 1]) or not lines[end - 1].strip()):
        end -= 1
    if not any(map(_is_quoted, lines[end:])):
        return lines[:end]
    if any(map(_is_quoted, lines[:end])):
        # Between quotes, a line with a digit and a colon can be an answer.
        is_introduced = "@" in lines[end - 1] and _INTRODUCTION.fullmatch(lines[end - 1][-LONGEST_LINE:])
        return lines[: end - bool(is_introduced)]
    # "Run this:" above a line that begins with a prompt introduces no history.
    if (
        end
        and lines[end - 1].rstrip().endswith(":")
        and not _INTRODUCTION.fullmatch(" ".join(lines[:end])[-LONGEST_LINE:])
    ):
        return lines
    # The line that introduces it, which some programs break in two.
    last = lines[end - 1][-LONGEST_LINE:] if end else ""
    if _INTRODUCTION.fullmatch(last) and " " in last.strip() and not last.startswith(("<", " ")):
        is_broken = end > 1 and lines[end - 2].endswith("<")
        return lines[: end - 1 - is_broken]
    return (
        lines[: end - 2]
        if end > 1 and _INTRODUCTION.fullmatch(" ".join(lines[end - 2 : end])[-LONGEST_LINE:])
        else lines[:end]
    )


def _without_signature(lines: list[str], name: str) -> list[str]:
    own_from = next((index + 1 for index in reversed(range(len(lines))) if _is_quoted(lines[index])), 0)
    own = lines[own_from:]
    # Below a quote, a footer can be all that there is.
    lead = [".", ""] if own_from else []
    return lines[: own_from + max(0, signature_at([*lead, *own], name) - len(lead))]


def _is_quoted(line: str) -> bool:
    """Some programs put a space before the mark."""
    return line[:4].lstrip(" \xa0").startswith(">")
