"""The main job in WebKit at a phone's width, and what WebKit draws in a way of its own."""

import pytest

from tests.support.actor import eventually
from tests.support.webkit import webkit

pytestmark = pytest.mark.slow

EDGES = "return arguments[0].getBoundingClientRect().toJSON()"
EDGES_OF_WORDS = """const range = new Range();
    range.selectNodeContents(arguments[0]);
    return range.getBoundingClientRect().toJSON()"""


@pytest.fixture(scope="module")
def phone():
    with webkit("phone") as page:
        yield page


@pytest.fixture
def page(phone, person):
    phone.sign_in(person.create_sign_in_link()["link"])
    return phone


def reply_to(agent, sent):
    return eventually(lambda: agent.check(sent)["reply"])


def test_a_question_arrives_and_is_answered_from_its_row(page, agent):
    asked = agent.ask("Deploy now?", ["Ship it", "Wait"])

    page.button("Ship it").click()

    assert reply_to(agent, asked)["answers"][0]["choices"] == ["Ship it"]


def test_a_command_is_allowed_in_its_thread(page, agent):
    asked = agent.ask_to_run("npm test", subject="Run the tests")

    page.text("Run the tests").click()
    page.field("Reply")
    page.button("Allow").click()

    assert reply_to(agent, asked)["answers"][0]["choices"] == ["Allow"]


def test_a_comment_goes_with_a_reply(page, agent):
    sent = agent.send_message(body="```diff\n--- a/fee.py\n+++ b/fee.py\n@@ -1 +1 @@\n-fee = 5\n+fee = 0\n```")
    page.goto(sent["url"])

    page.text("+fee = 0").click()
    page.button("Comment").click()
    page.field("Your comment").send_keys("Not for all")
    page.button("Add to my reply").click()
    page.field("Reply").send_keys("Nearly there")
    page.button("Send 1 comment").click()

    reply = reply_to(agent, sent)
    assert reply["body"] == "Nearly there"
    assert [(each["quote"], each["text"]) for each in reply["comments"]] == [("+fee = 0", "Not for all")]


def test_a_prompt_stands_inside_its_card(page, agent):
    asked = agent.ask("Which way?")
    agent.ask_to_run(reply_to=asked["post_id"])
    page.goto(asked["url"])

    for words in ("Which way?", "May I?"):
        prompt = page.find(f'//fieldset//*[text() = "{words}"]')
        card = page.find(f'//fieldset[.//*[text() = "{words}"]]')
        assert page.evaluate(EDGES_OF_WORDS, prompt)["top"] > page.evaluate(EDGES, card)["top"] + 8


def test_a_diagram_is_drawn(page, agent):
    page.goto(agent.send_message(body="```mermaid\nflowchart LR\n  Basket --> Till\n```")["url"])

    picture = page.find('//img[@alt = "Diagram"]')

    eventually(lambda: picture.get_property("naturalWidth") > 100)
    assert "Till" in picture.get_attribute("src")


def test_an_answer_arrives_although_the_page_is_left_while_it_is_held(page, person, agent):
    asked = agent.ask("Deploy now?", ["Ship it", "Wait"])

    page.button("Ship it").click()
    page.goto(f"{person.place.url}/app/settings")

    assert reply_to(agent, asked)["answers"][0]["choices"] == ["Ship it"]
    assert len(person.posts(asked)) == 2
