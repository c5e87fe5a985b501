"""The cursor that sending, waiting and reading hand to an agent."""

import re
from dataclasses import dataclass

from threadbox.common import ids
from threadbox.common.errors import bad_cursor
from threadbox.model.activity import START, Position
from threadbox.model.head import Head

_CURSOR = re.compile(r"([a-z0-9-]*)\.(\d{1,8})\.(\d{1,10})(?:\.([0-9a-f]{16})\.(\d{1,10}))?\.\w+", re.ASCII)


@dataclass(frozen=True)
class Cursor:
    """A place in a thread and in an agent session's mailbox, so one cursor serves both kinds of wait."""

    thread_id: str = ""
    position: Position = START
    session: str = ""
    mailbox: int = 0

    def __str__(self) -> str:
        # Models copy cursors by hand, so this is short and ends in a checksum.
        parts = [self.thread_id, *self.position, *([self.session, self.mailbox] if self.session else [])]
        return ".".join(map(str, [*parts, ids.digest(parts)[:4]]))

    @classmethod
    def parse(cls, text: str) -> "Cursor":
        match = _CURSOR.fullmatch(text)
        cursor = match and cls(match[1], Position(int(match[2]), int(match[3])), match[4] or "", int(match[5] or 0))
        if cursor is None or str(cursor) != text:
            raise bad_cursor("pass a cursor exactly as an earlier result gave it, or leave it out.")
        return cursor

    def position_in(self, head: Head) -> Position:
        if self.thread_id != head.thread_id or self.position > head.end:
            raise bad_cursor("it is not a place in this thread. Leave it out to start at what is unread.")
        return self.position
