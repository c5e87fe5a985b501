"""Which attachments open in the app, and as what."""

from pathlib import PurePosixPath
from typing import Literal, Protocol

MOST_BYTES, MOST_BYTES_OF_A_DIFF = 1_000_000, 10_000_000
_STYLES: dict[str, Literal["diff", "markdown", "text"]] = {
    **dict.fromkeys([".diff", ".patch", "text/x-diff", "text/x-patch"], "diff"),
    **dict.fromkeys([".md", ".markdown", "text/markdown"], "markdown"),
    **dict.fromkeys([".txt", ".log", ".toml", ".yaml", ".yml", "application/json"], "text"),
}


class Described(Protocol):
    name: str
    media_type: str
    size: int


def style_of(file: Described) -> Literal["diff", "markdown", "text"] | None:
    style = _STYLES.get(PurePosixPath(file.name.lower()).suffix) or _STYLES.get(file.media_type)
    if file.size > (MOST_BYTES_OF_A_DIFF if style == "diff" else MOST_BYTES):
        return None
    return style or ("text" if file.media_type.startswith("text/") else None)
