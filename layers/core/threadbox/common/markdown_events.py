"""Markdown as a stream of events. The app's pages, and titles and previews, all read it through this."""

import re
from collections.abc import Iterator
from typing import Any

import pyromark
from pyromark import Options

from threadbox.common import literal_marks

_PIECE = re.compile(r"\*+|\B_+|~+|`+|[\[<|\n]")
_OPTIONS = Options.ENABLE_TABLES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_TASKLISTS | Options.ENABLE_GFM


class TooIntricate(Exception):
    """Formatting the text would cost more than it may."""


Event = tuple[str, str, Any]
"""Its kind, such as `Start` or `Text`; what starts or ends, such as `Link`; and its detail, which is still shielded."""


def events(markdown: str, most_pieces: int) -> Iterator[Event]:
    """Lazily, so that a reader who stops does not pay for the rest. A piece is a run of marks, a line or a cell."""
    if len(markdown) > most_pieces and len(_PIECE.findall(markdown)) > most_pieces:
        raise TooIntricate
    words, cells = literal_marks.shielded(markdown)
    if cells > most_pieces:
        raise TooIntricate
    return _flattened(pyromark.events(words, options=_OPTIONS))


def _flattened(nested: Iterator[Any]) -> Iterator[Event]:
    for event in nested:
        if isinstance(event, str):
            yield event, "", None
            continue
        kind, detail = event.popitem()
        if kind not in ("Start", "End"):
            yield kind, "", detail
        elif isinstance(detail, str):
            yield kind, detail, None
        else:
            yield kind, *detail.popitem()
