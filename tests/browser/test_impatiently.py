"""The seed decides the moves. What each meets also depends on timing, so a test plays on until it has seen enough."""

import os

import pytest

from tests.browser.impatient_person import ImpatientPerson
from tests.support.server import Server

SEEDS = range(int(os.environ.get("BROWSER_SEEDS", "1")))
MOST_ROUNDS = 6
SCREENS = ("desk", "phone")

pytestmark = pytest.mark.timeout(600)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_answer_arrives_once_where_it_was_aimed_and_every_word_is_kept(open_app, tmp_path, seed):
    with Server(tmp_path / "own") as server:
        links = [server.person.create_sign_in_link()["link"] for _ in SCREENS]
        pages = [
            open_app(*each, undo=1, steady=None, service_workers="allow") for each in zip(SCREENS, links, strict=True)
        ]
        for page in pages:
            page.evaluate("navigator.serviceWorker.ready")
        impatient = ImpatientPerson(pages, server.person, seed)

        for _ in range(MOST_ROUNDS):
            impatient.play(45)
            for _ in range(3):
                impatient.arrive(None)
            impatient.play(0)
            impatient.stop_the_server(turns=12)
            impatient.play(25, tap=15)
            seen = [impatient.check_the_answers(), impatient.check_what_was_accepted(), impatient.check_the_words()]
            if all(count >= enough for count, enough in zip(seen, [3, 3, 8], strict=True)):
                return
        pytest.fail(f"Too little was answered, accepted or typed to show anything: {seen}")


@pytest.mark.parametrize(
    ("right", "wrong", "more_often", "check", "noticed"),
    [
        (
            "const place = target();",
            'const place = all(".quick[data-post]:not([data-answered]), .question:enabled").at(-1);',
            {"key": 30, "leave": 10},
            "check_the_answers",
            "not marked",
        ),
        (
            "body: joined(body, ...words),",
            "",
            {"type_in_a_card": 30, "withdraw": 15},
            "check_the_words",
            "words were lost",
        ),
        (
            "for (const entry of left) if (isFirst(entry) && isDue(entry)) attempt(entry.id);",
            "for (const entry of left) if (isDue(entry)) forget(nameOf(entry.id));",
            {"tap": 30, "leave": 10},
            "check_what_was_accepted",
            "answers were lost",
        ),
    ],
    ids=["a key reaches the last question", "an ended question takes its words along", "the outbox forgets"],
)
def test_it_notices_a_planted_fault(open_app, person, right, wrong, more_often, check, noticed):
    def plant(script):
        assert script.count(right) == 1
        return script.replace(right, wrong)

    def play():
        for _ in range(3 * MOST_ROUNDS):
            impatient.play(8, **more_often)
            getattr(impatient, check)()

    impatient = ImpatientPerson([open_app(screen) for screen in SCREENS], person, 0, plant)

    with pytest.raises(AssertionError, match=noticed):
        play()
