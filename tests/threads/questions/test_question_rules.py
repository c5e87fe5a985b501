import pytest

from tests.support.shapes import agent_of, approval, person, post, question
from threadbox.common.errors import Refusal
from threadbox.model.accounts import Caller
from threadbox.threads.questions.one_tap_rules import PUSH, ROW, Room, labels
from threadbox.threads.questions.question_rules import Pick, check_pick

CHAT = Room(buttons=3)
ROBIN = Caller(person(), None)


@pytest.mark.parametrize(
    ("asked", "in_a_row", "in_a_push", "in_a_chat"),
    [
        (question("A", "B"), ["A", "B"], ["A", "B"], ["A", "B"]),
        (question(), [], [], []),
        (question("A", "B", multiple=True), [], [], []),
        (question(*"ABCD"), [*"ABCD"], [], []),
        (question(*"ABCDE"), [], [], []),
        (question("A" * 41), [], ["A" * 41], ["A" * 41]),
    ],
)
def test_one_tap_offers_every_option_or_none(asked, in_a_row, in_a_push, in_a_chat):
    assert [labels(asked, room) for room in (ROW, PUSH, CHAT)] == [in_a_row, in_a_push, in_a_chat]
    assert labels(asked, ROW, alone=False) == []


@pytest.mark.parametrize(
    ("command", "in_a_row", "in_a_push"),
    [
        ("ls", ["Allow", "Deny"], ["Allow", "Deny"]),
        ("x" * 116, ["Allow", "Deny"], ["Deny"]),
        ("cd a\nls", ["Allow", "Deny"], ["Deny"]),
        ("ls\n" * 5, ["Deny"], ["Deny"]),
        ("rm שלום", ["Deny"], ["Deny"]),
    ],
)
def test_one_tap_allows_only_an_action_that_fits(command, in_a_row, in_a_push):
    assert [labels(approval(command, "Always allow"), room) for room in (ROW, PUSH)] == [in_a_row, in_a_push]


@pytest.mark.parametrize(
    ("asked", "choices", "text", "expected"),
    [
        (question("Yes", "No"), [" yes "], None, (["Yes"], None)),
        (question("a", "A"), ["A"], "  ", (["A"], None)),
        (question("A", "B", multiple=True), ["B", "A", "B"], "Both", (["A", "B"], "Both")),
        (question("Yes", "No"), [], "Yes", ([], "Yes")),
        (approval("ls"), [], "Allow", (["Deny"], "Allow")),
    ],
)
def test_what_a_pick_answers(asked, choices, text, expected):
    answer = check_pick(ROBIN, post(questions=[asked]), Pick("t.p1", None, choices, text), "answers.0")

    assert (answer.choices, answer.text) == expected


@pytest.mark.parametrize(
    ("caller", "key", "choices", "code", "field"),
    [
        (agent_of(person()), "q1", ["A"], "forbidden", "a"),
        (ROBIN, None, ["A"], "validation_error", "a.key"),
        (ROBIN, "q1", ["C"], "validation_error", "a.choices"),
        (ROBIN, "q1", ["A", "B"], "validation_error", "a.choices"),
    ],
)
def test_what_pick_is_refused(caller, key, choices, code, field):
    with pytest.raises(Refusal) as refused:
        check_pick(
            caller, post(questions=[question("A", "B"), question(key="q2")]), Pick("t.p1", key, choices, None), "a"
        )

    assert (refused.value.code, refused.value.field) == (code, field)
