"""Reading the ids that `mark_seen` takes."""

import re

from threadbox.model.activity import Position
from threadbox.model.head import Head
from threadbox.model.seen import Mark

_NUMBER = r"([1-9][0-9]{0,9}|0)"
_REVISION, _CHANGE, _SO_FAR = (
    re.compile(each) for each in (rf"p{_NUMBER}\.a{_NUMBER}", rf"a{_NUMBER}", rf"t{_NUMBER}\.{_NUMBER}")
)


def parse(head: Head, activity_id: str) -> Mark | Position | None:
    """One thing, or everything up to a position. None unless it is in this thread and has happened."""
    thread_id, _, part = activity_id.partition(".")
    match = _REVISION.fullmatch(part) or _CHANGE.fullmatch(part) or _SO_FAR.fullmatch(part)
    if thread_id != head.thread_id or match is None:
        return None
    seq, number = 0 if match.re is _CHANGE else int(match[1]), int(match.groups()[-1])
    if seq > min(head.posts, number) or number > head.activities:
        return None
    return Position(seq, number) if match.re is _SO_FAR else Mark(seq or None, number)
