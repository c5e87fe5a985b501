import pytest

from tests.support.shapes import approval, question
from threadbox.channels.reply_parser import pick

DAYS = question("Monday", "Friday")


@pytest.mark.parametrize(
    ("asked", "typed", "choices", "text"),
    [
        (DAYS, "2", ["Friday"], None),
        (DAYS, "Option 2.", ["Friday"], None),
        (DAYS, "2\ufe0f\u20e3", ["Friday"], None),
        (DAYS, "friday!\nBut late", ["Friday"], "But late"),
        (DAYS, "3", [], "3"),
        (DAYS, "1 and 2", [], "1 and 2"),
        (DAYS, "Not Friday", [], "Not Friday"),
        (question("Monday", "Friday", multiple=True), "2, 1", ["Monday", "Friday"], None),
        (question("2", "4"), "2", ["2"], None),
        (question("2", "4"), "1", [], "1"),
        (approval("ls"), "OK", ["Allow"], None),
        (approval("ls"), "no\nToo risky", ["Deny"], "Too risky"),
        (approval("ls"), "yes but no", [], "yes but no"),
    ],
)
def test_what_typed_words_answer(asked, typed, choices, text):
    picked = pick("t.p1", asked, typed)

    assert (picked.choices, picked.text) == (choices, text)
