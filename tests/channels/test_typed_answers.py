"""Answers as people type them, in every channel."""

import pytest

from tests.fakes.loopback import HANG_UP
from tests.support.times import later

REPLICAS = ["3 replicas", "5 replicas", "7 replicas"]


@pytest.fixture
def ask_in(person, agent):
    def ask_in(chat, options=("Yes", "No"), opening="Hello", prompt="Which?", **more):
        if opening:
            chat.write(opening)
        thread_id = person.list_topics()["items"][0]["thread_id"]
        asked = [{"prompt": prompt, "options": list(options), **more}]
        return agent.create_post(thread_id=thread_id, questions=asked)["post"]

    return ask_in


def chosen(person, asked):
    return person.question(asked)["chosen"]


def test_a_number_that_could_mean_two_options_is_asked_about_and_a_letter_settles_it(person, any_channel, ask_in):
    asked = ask_in(any_channel, REPLICAS)

    any_channel.write("3", quoting=any_channel.shown[0])
    assert (chosen(person, asked), len(person.posts(asked))) == ([], 2)
    assert ["A. 3 replicas" in text for text in any_channel.texts] == [True, True]
    any_channel.write("a", quoting=any_channel.shown[1])

    assert chosen(person, asked) == ["3 replicas"]


def test_a_buttons_title_has_the_mark_that_the_text_has(whatsapp, ask_in):
    ask_in(whatsapp, [f"{each} in every region" for each in REPLICAS])
    ask_in(whatsapp, [f"The very same long start, {each}" for each in ("2 of B", "1 of A")])

    assert [[title[:2] for title in each.buttons] for each in whatsapp.shown if each.buttons] == [
        ["A.", "B.", "C."],
        ["• ", "••"],
    ]


@pytest.mark.parametrize("quoted", [False, True])
def test_the_option_meant_is_chosen(person, imessage, ask_in, quoted):
    options = ["Yes", "No", "Don't ask"]
    meant = {"2. No": [1], "2 please": [1], "yes": [0], "٢": [1], "1、3": [0, 2], "1\n3": [0, 2], "Don’t ask": [2]}
    got = {}
    for typed, places in meant.items():
        asked = ask_in(imessage, options, multiple=len(places) > 1)
        imessage.write(typed, quoting=imessage.shown[-1] if quoted else None)
        got[typed] = [options.index(each) for each in chosen(person, asked)]
        person.close(asked)

    assert got == meant


def test_words_that_only_begin_with_a_number_are_passed_on_and_the_person_is_told(person, any_channel, ask_in):
    asked = ask_in(any_channel)

    for quoting in [any_channel.shown[0]] + [None] * (any_channel.NAME != "mail"):
        told = len(any_channel.shown)
        any_channel.write("2 more things first", quoting=quoting)

        assert (person.question(asked)["state"], person.posts(asked)[-1]["body"]) == ("open", "2 more things first")
        assert ["still open" in text for text in any_channel.texts[told:]] == [True]


def test_a_yes_with_several_questions_open_is_asked_about_and_its_other_words_are_kept(person, imessage, ask_in):
    first, second = ask_in(imessage, prompt="Merge?"), ask_in(imessage, opening=None, prompt="Deploy?")

    imessage.write("yes\nBut after lunch")
    imessage.write("B")

    assert (chosen(person, first), chosen(person, second)) == ([], ["Yes"])
    assert "yes\nBut after lunch" in [post["body"] for post in person.posts(first)]


def test_a_letter_that_quotes_a_question_is_its_option_and_no_reply_to_which(person, imessage, ask_in):
    first, second = ask_in(imessage), ask_in(imessage, REPLICAS, opening=None)

    imessage.write("1")
    imessage.write("A", quoting=imessage.shown[1])

    assert (chosen(person, first), chosen(person, second)) == ([], ["3 replicas"])


def test_a_yes_to_another_post_answers_no_question(person, agent, whatsapp, ask_in):
    asked = ask_in(whatsapp)
    agent.reply(asked, "Did you get my last message?")

    whatsapp.write("yes", quoting=whatsapp.shown[-1])

    assert (chosen(person, asked), person.posts(asked)[-1]["body"]) == ([], "yes")


def test_a_message_that_was_held_up_answers_nothing_that_was_asked_after_it(person, whatsapp, ask_in):
    whatsapp.write("Hello")
    held_up = whatsapp.webhook_for("1")

    with later(minutes=5):
        asked = ask_in(whatsapp, opening=None)
        whatsapp.deliver(held_up)

    assert (chosen(person, asked), person.posts(asked)[-1]["body"]) == ([], "1")


def test_a_quote_of_an_unconfirmed_question_is_no_answer_to_another_threads(person, whatsapp, ask_in):
    whatsapp.after_taking = [HANG_UP]
    ask_in(whatsapp)
    other = ask_in(whatsapp, opening="/new Another", prompt="Delete it all?")

    whatsapp.write("1", quoting=whatsapp.shown[0])

    assert (chosen(person, other), "A. Delete it all?" in whatsapp.texts[-1]) == ([], True)
