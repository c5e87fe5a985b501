import pytest

from tests.support.times import later


@pytest.fixture
def ask_in(person, agent):
    def ask_in(chat, command="rm -r *_old_*", **question):
        chat.write("Tidy up")
        [task] = person.list_topics()["items"]
        return agent.ask_to_run(command, question, reply_to=person.posts(task)[0]["post_id"])

    return ask_in


def chosen(person, asked):
    return person.question(asked)["chosen"]


@pytest.mark.parametrize(("words", "choice"), [("Allow", "Allow"), ("yes", "Allow"), ("3", "Always allow")])
def test_a_reply_that_quotes_the_whole_action_allows_it(person, quoting_channel, ask_in, words, choice):
    asked = ask_in(quoting_channel, options=[{"label": "Always allow", "detail": "rm *"}])
    [request] = quoting_channel.shown
    assert "rm -r *_old_*\nBash in /srv/shop" in request.text
    assert "3. Always allow: rm *" in request.text

    quoting_channel.write(words, quoting=request)

    assert chosen(person, asked) == [choice]
    assert person.question(asked)["answered_from"].lower() == quoting_channel.NAME


@pytest.mark.parametrize("words", ["1", "Allow", "yes", "1. Allow please"])
def test_words_that_quote_nothing_allow_nothing_and_the_person_is_told(person, imessage, ask_in, words):
    asked = ask_in(imessage)

    imessage.write(words)

    assert person.question(asked)["state"] == "open"
    assert "Nothing was allowed" in imessage.texts[-1]
    assert person.posts(asked)[-1]["body"] == words


def test_a_number_that_is_passed_on_by_its_letter_is_not_for_an_approval(person, agent, imessage, ask_in):
    asked = ask_in(imessage)
    other = agent.ask("Which?", reply_to=asked["post_id"])

    imessage.write("1")
    imessage.write("A")

    assert (chosen(person, asked), chosen(person, other)) == ([], ["Yes"])


def test_other_words_decide_nothing_and_are_the_reason_for_a_denial_that_follows(person, any_channel, ask_in):
    asked = ask_in(any_channel)

    any_channel.write("Sure, but keep the logs", quoting=any_channel.shown[0])

    assert (chosen(person, asked), "still open" in any_channel.texts[-1]) == ([], True)
    any_channel.write("Deny", quoting=any_channel.shown[0])
    [answer] = person.posts(asked)[-1]["answers"]
    assert (answer["choices"], answer["text"]) == (["Deny"], "Sure, but keep the logs")


def test_an_action_that_is_not_shown_whole_can_only_be_denied(person, any_channel, ask_in, public_url):
    asked = ask_in(any_channel, "echo " + "x" * 60_000)
    [request] = any_channel.shown
    assert (set(request.buttons) - {"Deny"}, f"{public_url}/app/post/{asked['post_id']}" in request.text) == (
        set(),
        True,
    )

    any_channel.write("Allow", quoting=request)
    assert (chosen(person, asked), "Nothing was allowed" in any_channel.texts[-1]) == ([], True)
    any_channel.write("Deny", quoting=request)
    assert chosen(person, asked) == ["Deny"]


def test_whatsapp_gets_an_action_fenced_off_from_its_formatting_or_not_at_all(agent, whatsapp, ask_in):
    asked = ask_in(whatsapp)
    agent.ask_to_run("echo ``` *hidden*", reply_to=asked["post_id"])

    assert whatsapp.texts[0] == "May I?\n\n```\nrm -r *_old_*\nBash in /srv/shop\n\n1. Allow\n2. Deny\n```"
    assert list(whatsapp.shown[1].buttons) == ["Deny"]


def test_a_template_shows_no_action_and_so_allows_none(box, person, agent, whatsapp):
    person.set_channel(channel="whatsapp", settings={"template": "threadbox_request"})
    person.update_profile(escalation={"after_minutes": 1})
    with later(days=2):
        asked = agent.ask_to_run()
    with later(days=2, minutes=5):
        box.run_schedule()
        [template] = whatsapp.shown
        whatsapp.write("Allow", quoting=template)

    assert (template.template is not None, "Allow" in template.text, chosen(person, asked)) == (True, False, [])
    assert any("npm test" in each for each in whatsapp.texts)
