"""Collecting what a program says, up to what a thread can take."""

from threadbox.common.unicode import well_formed

MOST_BYTES = 1_000_000


class BoundedWords:
    def __init__(self, words: str = "", *, left_out: int = 0) -> None:
        self._kept, self._left_out = bytearray(), left_out
        self.add(words)

    def add(self, words: str) -> None:
        added, room = well_formed(words).encode(), MOST_BYTES - len(self._kept)
        self._kept += added[:room]
        self._left_out += max(0, len(added) - room)

    def __str__(self) -> str:
        words = self._kept.decode(errors="ignore").rstrip()
        return f"{words}\n\n({self._left_out:,} more bytes of output are left out.)" if self._left_out else words
