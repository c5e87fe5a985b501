"""Splitting Markdown at a provider's limit."""

import re

from threadbox.common import text

_FENCE = re.compile(r"^[ \t]*(?:[-*+] |[0-9]{1,3}[.)] )?(?P<marker>`{3,10}|~{3,10})(?P<info>[^`\n]*)$", re.MULTILINE)
_ROOM_TO_CLOSE = 11
_INFO_LENGTH = 20


def units(words: str) -> int:
    """Providers count UTF-16 units or characters. This is never the smaller."""
    return len(words.encode("utf-16-le")) // 2


def split(markdown: str, limit: int) -> list[str]:
    """A code fence that a break falls in is closed before it and opened again after it."""
    pieces, rest = [], markdown
    while units(rest[: limit + 1]) > limit:
        end = _break_in(_start_of(rest, limit - _ROOM_TO_CLOSE))
        piece, rest = rest[:end], rest[end:]
        if fence := _open_fence(piece):
            piece = piece.removesuffix("\n") + "\n" + fence["marker"]
            rest = f"{fence['marker']}{fence['info'][:_INFO_LENGTH]}\n{rest}"
        pieces.append(piece)
    return [piece.strip("\n") for piece in [*pieces, rest] if piece.strip()]


def shortened(words: str, limit: int) -> str:
    return words if units(words) <= limit else text.cut(words, len(_start_of(words, limit)))


def _start_of(words: str, limit: int) -> str:
    return words[:limit].encode("utf-16-le")[: limit * 2].decode("utf-16-le", "ignore")


def _break_in(start: str) -> int:
    """After a paragraph, a line, a word or a whole character: the best that leaves the piece half full."""
    half = len(start) // 2
    for separator in ("\n\n", "\n", " "):
        if (found := start.rfind(separator, half)) >= 0:
            return found + len(separator)
    return max(half, len(text.without_last_character(start)))


def _open_fence(markdown: str) -> re.Match[str] | None:
    """The fence that is still open at the end."""
    opened = None
    for fence in _FENCE.finditer(markdown):
        if opened is None:
            opened = fence
        elif fence["marker"].startswith(opened["marker"]) and not fence["info"].strip():
            opened = None
    return opened
