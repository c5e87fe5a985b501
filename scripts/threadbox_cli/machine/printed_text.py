"""What a command printed, as a terminal of endless width would have shown it."""

import re
from io import SEEK_END, StringIO

HEIGHT = 200
"""The cursor cannot go back up to an earlier line."""
LONGEST_MOVE = 500
SPARE_BLANKS = 100_000
"""A few bytes can ask for many blanks. All together they may pass the length of what was printed by this much."""

_ONLY_APPEARANCE = re.compile(
    r"\x1b\[[0-?]*+[ -/]*+(?![A-GJK]|(?<=\[)[su])[@-~]?"  # Colours, and the rest that move no cursor in the text.
    r"|\x1b[]PX^_][^\x07\x1b\n]*+(?:\x07|\x1b\\)?"  # A link's address, or a window's title.
    r"|\x1b(?!\[)[ -/]*+[0-~]?|\x07"
)
_CONTROL = re.compile(r"\x1b\[([0-?]*+)[ -/]*+([A-GJKsu])|[\r\n\x08]")


def as_shown(printed: str) -> str:
    """Clearing the whole screen clears nothing, since what it showed could still be scrolled back to."""
    printed = printed.replace("\x1b7", "\x1b[s").replace("\x1b8", "\x1b[u")
    printed = _ONLY_APPEARANCE.sub("", printed).replace("\r\n", "\n")
    if not re.search(r"[\r\x08\x1b]", printed):
        return printed
    screen, done = _Screen(len(printed) + SPARE_BLANKS), 0
    for control in _CONTROL.finditer(printed):
        screen.write(printed[done : control.start()])
        number = control[1] or ""
        screen.obey(control[2] or control[0], min(int(number[:9]), LONGEST_MOVE) if number.isdigit() else 0)
        done = control.end()
    screen.write(printed[done:])
    return screen.text()


class _Screen:
    def __init__(self, blanks: int) -> None:
        self._blanks = blanks
        self._scrolled = StringIO()
        self._lines = [StringIO()]
        self._row = self._column = 0
        self._saved: tuple[StringIO, int] | None = None

    def text(self) -> str:
        return self._scrolled.getvalue() + "\n".join(line.getvalue() for line in self._lines)

    def write(self, words: str) -> None:
        if words:
            line = self._lines[self._row]
            if (gap := self._column - (end := line.seek(0, SEEK_END))) > 0:
                self._column = end + line.write(" " * self._allowed(gap))
            line.seek(self._column)
            self._column += line.write(words)

    def obey(self, command: str, number: int) -> None:
        distance = number or 1
        if command in "\r\nEF":
            self._column = 0
        if command in "\nBE":
            self._go_down(distance)
        elif command in "AF":
            self._row = max(0, self._row - distance)
        elif command in "\bD":
            self._column = max(0, self._column - distance)
        elif command == "C":
            self._column += distance
        elif command == "G":
            self._column = distance - 1
        elif command == "s":
            self._saved = self._lines[self._row], self._column
        elif command == "u" and self._saved and self._saved[0] in self._lines:
            self._row, self._column = self._lines.index(self._saved[0]), self._saved[1]
        elif command == "K":
            self._erase_in_line(number)
        elif command == "J" and number == 0:
            self._erase_in_line(0)
            del self._lines[self._row + 1 :]

    def _allowed(self, blanks: int) -> int:
        blanks = min(blanks, self._blanks)
        self._blanks -= blanks
        return blanks

    def _go_down(self, rows: int) -> None:
        self._row += 1 + self._allowed(rows - 1)
        self._lines += [StringIO() for _ in range(self._row + 1 - len(self._lines))]
        while len(self._lines) > HEIGHT:
            self._scrolled.write(self._lines.pop(0).getvalue() + "\n")
            self._row -= 1

    def _erase_in_line(self, part: int) -> None:
        """0 is from the cursor on, 1 is up to and with it, and 2 is all."""
        line = self._lines[self._row]
        if part == 1:
            line.seek(0)
            line.write(" " * self._allowed(self._column + 1))
        else:
            line.truncate(0 if part else self._column)
