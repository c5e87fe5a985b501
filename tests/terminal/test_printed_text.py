"""What a command printed, as a terminal would have shown it."""

import random

import pyte
import pytest

from threadbox_cli.machine.printed_text import as_shown


@pytest.mark.parametrize(
    ("printed", "shown"),
    [
        ("\x1b[1;38;5;196mRed\x1b[0m \x1b[4:3mcurly\x1b(B\x1b[m\x07", "Red curly"),
        ("\x1b]8;id=1;https://x.test\x1b\\one\x1b]8;;\x1b\\ \x1b]8;;file:///a\x07two\x1b]8;;\x07", "one two"),
        ("\x1b]0;A title\x07\x1b[?25lText\x1b[?25h", "Text"),
        (" 10%\r 50%\r100%\r\nDone\r\n", "100%\nDone\n"),
        ("Downloading\rDone", "Doneloading"),
        ("Downloading\r\x1b[KDone", "Done"),
        ("Step \x1b710%\x1b855%\x1b8\x1b[Kdone", "Step done"),
        ("Step \x1b[s10%\n\x1b[u99%\x1b[?u", "Step 99%\n"),
        ("a 1%\nb 1%\n\x1b[2Aa 9%\nb 9%\n", "a 9%\nb 9%\n"),
        ("Wait |\b/\b-\b \bok", "Wait ok"),
        ("Before\n\x1b[2J\x1b[HAfter", "Before\nAfter"),
        ("a\tb  \n\n\x1b]8;;never ended\nc\x1b[3", "a\tb  \n\n\nc"),
        ("\x1b[999999999999Ca", " " * 500 + "a"),
    ],
)
def test_examples(printed, shown):
    assert as_shown(printed) == shown


@pytest.mark.parametrize("seed", range(5))
def test_it_agrees_with_a_terminal(seed):
    chance = random.Random(seed)
    pieces = ["a", "bc", "def ", "\r", "\r\n", "\b", "\x1b[31m", "\x1b]0;t\x07"]
    pieces += [f"\x1b[{each}" for each in ("K", "1K", "2K", "J", "A", "2A", "B", "2C", "D", "E", "F", "G", "3G")]
    for _ in range(60):
        printed, screen = "".join(chance.choices(pieces, k=30)), pyte.Screen(130, 32)
        pyte.Stream(screen).feed(printed)

        shown = "\n".join(line.rstrip() for line in as_shown(printed).split("\n"))

        assert shown.rstrip() == "\n".join(line.rstrip() for line in screen.display).rstrip(), repr(printed)


@pytest.mark.parametrize("move", ["\x1b[500Ca", "\x1b[500Ba", "\x1b[500Ga\n", "\x1b[500C\x1b[1K"])
def test_moving_the_cursor_cannot_make_much_of_little(move):
    printed = move * 2_000

    assert len(as_shown(printed)) <= 2 * len(printed) + 100_000
