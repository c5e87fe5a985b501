import re

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as some

from tests.support.shapes import approval, question
from threadbox.channels.answer_rules import BULLET, marked, marks, read
from threadbox.common import names

DAYS, ANY_DAYS = question("Monday", "Friday"), question("Monday", "Tuesday", "Friday", multiple=True)
YES_NO, REPLICAS = question("Yes", "No"), question("3 replicas", "5 replicas", "7 replicas")
QUICK = settings(max_examples=150, deadline=None, database=None)


@pytest.mark.parametrize(
    ("asked", "typed", "choices", "text"),
    [
        *((DAYS, each, ["Friday"], None) for each in ["2", "Option 2.", "2\ufe0f\u20e3", "٢", "\u200f۲", "२", "*2*"]),
        *((DAYS, each, ["Friday"], None) for each in ["2 please", "Friday, thanks!", "Go with 2", "Hi,\n\n2\nThanks"]),
        *(
            (YES_NO, each, ["No"], None)
            for each in ["2. No", "2) no", "2 - No", "nope", "2. No (recommended)", "2\nNo"]
        ),
        *((ANY_DAYS, each, ["Monday", "Friday"], None) for each in ["3, 1", "1、3", "１，３", "1\n3", "1.\n\nFriday"]),
        *((DAYS, each, ["Friday"], None) for each in ["2nd", "The second one.", "option two", "2番目", "２番", "2번"]),
        *((DAYS, each, ["Friday"], None) for each in ["第二个", "选项2", "2번째요"]),
        (ANY_DAYS, "monday and friday", ["Monday", "Friday"], None),
        (DAYS, "friday!\nBut late", ["Friday"], "But late"),
        (DAYS, "1\n2 more things", ["Monday"], "2 more things"),
        (question("Don't merge", "Merge"), "don’t merge", ["Don't merge"], None),
        (question("Don’t merge", "Merge"), "Don't merge.", ["Don’t merge"], None),
        (question("Yes, deploy", "No tests"), "yes", ["Yes, deploy"], None),
        (question("Thanks", "Hello"), "hello", ["Hello"], None),
        (question("C", "C++", "C#"), "c#", ["C#"], None),
        *((REPLICAS, each, ["5 replicas"], None) for each in ["b", "B. 5 replicas", "5", "2. 5 replicas"]),
        (REPLICAS, "3 replicas", ["3 replicas"], None),
        (question("2", "4"), "2", ["2"], None),
        (approval("ls"), "OK", ["Allow"], None),
        (approval("ls"), "no\nToo risky", ["Deny"], "Too risky"),
    ],
)
def test_what_typed_words_choose(asked, typed, choices, text):
    assert read(asked, typed) == (choices, text, None)


@pytest.mark.parametrize(
    ("asked", "typed", "doubt"),
    [
        *((DAYS, each, None) for each in ["3", "Not Friday", "1.2", "Friday?", "-2", "b", "Thanks", "2nd thoughts"]),
        *((YES_NO, each, "unclear") for each in ["2 more things first", "1. No", "1 and 2", "1\n2", "yes\nno"]),
        (YES_NO, "1. Fix the tests\n2. Update the docs", "unclear"),
        (ANY_DAYS, "1, 7", "unclear"),
        *((REPLICAS, each, "ambiguous") for each in ["3", "2", "3 please"]),
        *((REPLICAS, each, None) for each in ["2 replicas", "A bit fewer", "9"]),
        (question("Three nodes", "Five nodes", "Seven nodes"), "3", "ambiguous"),
        (question("2", "4"), "1", "ambiguous"),
        (question("Yes, now", "Yes, later"), "yes", "ambiguous"),
        (question("Yes, deploy", "No tests"), "no", None),
        (approval("ls"), "yes but no", None),
        (approval("ls"), "Allow\nDeny", "unclear"),
        (approval("ls", "Allow for 1 hour"), "1", "ambiguous"),
        (approval("ls", "Allow for 60 minutes"), "60", None),
    ],
)
def test_what_chooses_nothing(asked, typed, doubt):
    reading = read(asked, typed)

    assert (list(reading.choices), reading.text, reading.doubt) == ([], typed, doubt)


def test_options_are_lettered_where_a_number_could_mean_two_and_bare_where_a_letter_could_too():
    asked = [DAYS, question("Step 1", "Step 2"), question("v1.2", "v2.1"), REPLICAS, question("2 of B", "1 of A")]

    assert ["".join(marks(each)) for each in asked] == ["12", "12", "12", "ABC", BULLET * 2]


LABELS = some.lists(
    some.lists(
        some.sampled_from(["1", "2", "3", "12", "A", "B", "yes", "no", "don't", "red", "字"]), min_size=1, max_size=3
    ).map(" ".join),
    min_size=2,
    max_size=5,
    unique_by=names.fold,
)
PIECES = [
    "1",
    "2",
    "3",
    "٢",
    "a",
    "B",
    "yes",
    "no",
    "red",
    "please",
    "Allow",
    "later",
    " ",
    " ",
    ",",
    ".",
    "\n",
    "、",
    "*",
]
TYPED = some.lists(some.sampled_from(PIECES), max_size=8).map("".join) | some.text(max_size=30)


@seed(1)
@QUICK
@given(LABELS, some.data())
def test_an_option_is_chosen_by_its_label_and_by_its_mark_in_any_script(labels, data):
    asked, place = question(*labels), data.draw(some.integers(0, len(labels) - 1))
    mark, zero = marks(asked)[place], data.draw(some.sampled_from("0٠۰०０"))
    typed = re.sub("[0-9]", lambda digit: chr(ord(zero) + int(digit[0])), mark)
    ending = data.draw(some.sampled_from(["", ".", " please", "\n\nThanks!"]))

    ways = [labels[place].upper()] + ([] if mark == BULLET else [typed, marked(typed, labels[place])])

    assert [read(asked, each + ending).choices for each in ways] == [[labels[place]]] * len(ways)


@seed(2)
@QUICK
@given(LABELS, some.integers(1, 5))
def test_a_number_never_chooses_one_option_while_another_holds_it(labels, number):
    choices = read(question(*labels), str(number)).choices
    holders = [label for label in labels if str(number) in label.split()]

    assert not choices or not holders or choices == [str(number)] or choices == holders


@seed(3)
@QUICK
@given(LABELS, some.booleans(), TYPED)
def test_any_words_choose_among_the_options_and_lose_nothing_that_follows(labels, multiple, typed):
    reading = read(question(*labels, multiple=multiple), f"{typed}\nKeep these words")

    assert set(reading.choices) <= set(labels)
    assert len(reading.choices) <= (0 if reading.doubt else len(labels) if multiple else 1)
    assert reading.text.endswith("Keep these words")
    assert reading.choices or reading.text == f"{typed}\nKeep these words".strip()


@seed(4)
@QUICK
@given(TYPED, some.sampled_from(["not", "unless", "later", "don't"]), some.sampled_from(["Allow", "1", "yes"]))
def test_a_line_with_any_other_word_in_it_allows_nothing(typed, word, allowing):
    line = " ".join(typed.split())

    for words in (f"{allowing} {line} {word}", f"{word} {line} {allowing}"):
        assert not read(approval("ls"), words).choices


@pytest.mark.parametrize(
    "labels",
    [
        ("2:00 pm", "3:00 pm", "4:00 pm"),
        ("$2.00", "$3.50", "$4.00"),
        ("Version 2.0", "Version 3.0", "Version 4.0"),
        ("Keep two", "Keep three", "Keep four"),
        ("三台", "五台", "七台"),
    ],
)
def test_a_number_that_a_label_holds_in_any_form_chooses_nothing(labels):
    assert (marks(question(*labels)), read(question(*labels), "3").doubt) == (["A", "B", "C"], "ambiguous")


@pytest.mark.parametrize(
    ("labels", "typed", "places"),
    [
        *((("A) Redis", "B) Postgres"), each, [1]) for each in ["B", "b)", "Option B", "postgres"]),
        (("Option A", "Option B"), "b", [1]),
        (("Redis", "Postgres (Recommended)"), "Postgres", [1]),
        (("✅ Ship it", "❌ Hold"), "ship it", [0]),
        (("Red", "Green", "Blue", "Grey"), "1-3", [0, 1, 2]),
        (("Red", "Green", "Blue"), "- 1\n- Blue", [0, 2]),
    ],
)
def test_an_option_is_chosen_without_what_its_label_is_dressed_in(labels, typed, places):
    assert read(question(*labels, multiple=len(places) > 1), typed).choices == [labels[each] for each in places]


def test_a_place_chooses_nothing_where_another_option_is_called_so_and_allows_nothing():
    assert read(question("2nd floor", "1st floor"), "2nd").doubt == "ambiguous"
    assert read(question("Second try", "Give up"), "the second one").doubt == "ambiguous"
    assert not read(approval("ls"), "first").choices
