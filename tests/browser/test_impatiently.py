"""The seed decides the moves. What each meets also depends on timing, so a test plays on until it has seen enough."""

import os

import pytest

from tests.browser.impatient_person import ImpatientPerson

SEEDS = range(int(os.environ.get("BROWSER_SEEDS", "1")))
MOST_ROUNDS = 6

pytestmark = pytest.mark.timeout(600)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_answer_goes_where_it_was_aimed_and_every_word_is_kept(open_app, person, agent, seed):
    impatient = ImpatientPerson(open_app, person, agent, seed)

    for _ in range(MOST_ROUNDS):
        impatient.play(70)
        if (impatient.check_the_answers() >= 3) & (impatient.check_the_words() >= 10):
            return
    pytest.fail("Too little was answered or typed to show anything.")


@pytest.mark.parametrize(
    ("right", "wrong", "more_often", "noticed"),
    [
        (
            "const place = target();",
            'const place = all(".quick[data-post]:not([data-answered]), .question:enabled").at(-1);',
            {"key": 30, "leave": 10},
            "not marked",
        ),
        ("body: joined(this.body, ...words),", "", {"type_in_a_card": 30, "withdraw": 15}, "words were lost"),
    ],
    ids=["a key reaches the last question", "an ended question takes its words along"],
)
def test_it_notices_a_planted_fault(open_app, person, agent, right, wrong, more_often, noticed):
    def plant(script):
        assert script.count(right) == 1
        return script.replace(right, wrong)

    def play():
        for _ in range(MOST_ROUNDS):
            impatient.play(25, **more_often)
            impatient.check_the_answers() if noticed == "not marked" else impatient.check_the_words()

    impatient = ImpatientPerson(open_app, person, agent, 0, plant)

    with pytest.raises(AssertionError, match=noticed):
        play()
