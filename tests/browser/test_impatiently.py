import os

import pytest

from tests.browser.impatient_person import ImpatientPerson

TURNS = 120
SEEDS = range(int(os.environ.get("BROWSER_SEEDS", "1")))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_answer_goes_where_it_was_aimed_and_every_word_is_kept(open_app, person, agent, seed):
    impatient = ImpatientPerson(open_app, person, agent, seed)

    impatient.play(TURNS)

    assert impatient.check_the_answers() >= 2
    assert impatient.check_the_words() >= 5


@pytest.mark.parametrize(
    ("right", "wrong", "noticed"),
    [
        ("const place = target();", 'const place = all(".quick[data-post], .question:enabled").at(-1);', "not marked"),
        ("body: joined(draft.body, ...words),", "", "words were lost"),
    ],
    ids=["a key reaches the last question", "an ended question takes its words along"],
)
def test_it_notices_a_planted_fault(open_app, person, agent, right, wrong, noticed):
    def plant(script):
        assert script.count(right) == 1
        return script.replace(right, wrong)

    impatient = ImpatientPerson(open_app, person, agent, 0, plant)
    impatient.play(TURNS)

    with pytest.raises(AssertionError, match=noticed):
        impatient.check_the_answers() if noticed == "not marked" else impatient.check_the_words()
