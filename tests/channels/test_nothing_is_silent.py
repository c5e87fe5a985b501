"""Whenever a message leaves a question open, or anything in it is dropped, the chat says so."""

import random

import pytest

from tests.channels.test_bots import tap
from tests.support.times import later

WORDS = ["2", "2nd", "9", "Friday", "yes", "Allow", "Deny", "What does this do?", "1, 2", "👍", "1 more thing", "Hi"]
SAYS_SO = ("still open", "Which question")


def start(person, agent, chat):
    person.update_profile(default_agent_id=agent.id)
    chat.write("Plan the week")
    return person.rows()[0]["thread_id"]


def ask(agent, thread_id, kind):
    approval = {"prompt": "Run it?", "action": {"kind": "command", "tool": "Bash", "input": {"command": "ls"}}}
    asked = {"options": {"prompt": "Which day?", "options": ["Monday", "Friday"]}, "words": {"prompt": "Its name?"}}
    return agent.create_post(thread_id=thread_id, questions=[asked.get(kind, approval)])["post"]


@pytest.mark.parametrize("seed", range(3))
def test_every_message_answers_or_is_told_that_the_question_is_open_and_of_what_was_lost(
    person, agent, any_channel, seed
):
    chat, chance = any_channel, random.Random(f"{seed} {any_channel.NAME}")
    thread_id = start(person, agent, chat)
    for kind in ["options", "words", "approval"] * 3:
        asked = ask(agent, thread_id, kind)
        shown, form = len(chat.shown), chance.choice(["words", "words", "picture", "lost picture"])
        # A mail that quotes nothing is a conversation of its own, and so is a message outside of Slack's threads.
        quoting = chat.shown[-1] if chat.NAME in ("mail", "slack") or chance.random() < 0.6 else None
        words = chance.choice(WORDS if form == "words" else ["", "", *WORDS])
        is_there = form != "lost picture"
        write = chat.webhook_for if form == "words" else lambda *a, **k: chat.with_a_picture(*a, is_there=is_there, **k)  # noqa: B023

        chat.deliver(write(words, quoting=quoting))

        said, is_open = " ".join(chat.texts[shown:]), person.question(asked)["state"] == "open"
        case = kind, form, words, bool(quoting), said
        assert (any(each in said for each in SAYS_SO), "Not all of your message" in said) == (is_open, not is_there), (
            case
        )
        if is_open:
            agent.close_question(post_id=asked["post_id"])


@pytest.mark.parametrize("typed", ["2nd", "the second one", "2番", "2번"])
def test_a_place_in_the_list_chooses_its_option(person, agent, telegram, typed):
    asked = ask(agent, start(person, agent, telegram), "options")

    telegram.write(typed)

    assert person.question(asked)["chosen"] == ["Friday"]


def test_a_picture_answers_a_question_that_wants_words_and_chooses_no_option(person, agent, any_channel):
    thread_id = start(person, agent, chat := any_channel)
    asked = ask(agent, thread_id, "words")

    chat.deliver(chat.with_a_picture(quoting=chat.shown[-1]))

    reply = person.posts(asked)[-1]
    assert reply["attachments"][0]["file_id"] in reply["answers"][0]["text"]
    asked = ask(agent, thread_id, "options")
    chat.deliver(chat.with_a_picture(quoting=chat.shown[-1]))
    assert (person.question(asked)["state"], "cannot choose an option" in chat.texts[-1]) == ("open", True)


def test_words_beside_an_approval_decide_nothing_and_go_once_with_the_denial(person, agent, bot):
    thread_id, round = start(person, agent, bot), agent.claim()
    action = {"kind": "command", "tool": "Bash", "input": {"command": "ls"}}
    question = {"prompt": "Run it?", "action": action, "round_id": round["round_id"]}
    asked, request = agent.create_post(thread_id=thread_id, questions=[question])["post"], bot.shown[-1]

    bot.write("What does this do?", quoting=request)

    assert (person.question(asked)["state"], "still open" in bot.texts[-1]) == ("open", True)
    tap(bot, request, "Deny")
    [answer] = person.posts(asked)[-1]["answers"]
    assert (answer["choices"], answer["text"]) == (["Deny"], "What does this do?")
    agent.finish(round)
    assert agent.claim() is None


def test_a_mail_that_may_be_automatic_answers_nothing_and_is_asked_about_once(person, agent, mail):
    asked, question = ask(agent, start(person, agent, mail), "options"), mail.shown[-1]

    for _ in range(2):
        mail.write("I'm out of the office until Monday, but yes, go ahead", quoting=mail.shown[-1])

    [asking] = mail.shown[mail.shown.index(question) + 1 :]
    assert ("read like an automatic reply" in asking.text, person.question(asked)["state"]) == (True, "open")
    mail.write("2", quoting=asking)
    assert person.question(asked)["chosen"] == ["Friday"]


def test_a_quoted_line_with_a_space_before_its_mark_is_not_the_answer(person, agent, mail):
    asked = ask(agent, start(person, agent, mail), "words")
    history = "On Fri, 25 Dec 2026 at 09:00, Threadbox <a@example.org> wrote:\n> Its name?\n >\n > To answer, reply."
    replying = {"In-Reply-To": f"<{mail.shown[-1].id}@eu-west-1.amazonses.com>"}

    mail.write(
        f"Call it Tally\n\n{history}", headers=replying, to=mail.mails[mail.shown[-1].id]["from"].addresses[0].addr_spec
    )

    assert [each["text"] for each in person.posts(asked)[-1]["answers"]] == ["Call it Tally"]


@pytest.mark.parametrize(("first", "joint"), [("x" * 4_096, ""), ("Do not change any file. " * 130 + "End", "\n")])
def test_a_paste_that_telegram_splits_is_one_message_and_each_part_can_be_edited(
    box, person, agent, telegram, first, joint
):
    person.update_profile(default_agent_id=agent.id)
    telegram.write(first)
    assert agent.claim() is None

    rest = telegram.write("Do not change any file.")

    with later(seconds=4):
        box.host.catch_up()
        [post] = agent.claim()["inputs"]
        assert post["body"] == f"{first}{joint}Do not change any file."
        telegram.deliver(telegram.edit_of(rest, "Change one file."))
    assert [each["body"] for each in person.posts(post)] == [f"{first}{joint}Change one file."]


def test_a_rich_message_gives_its_words_and_pictures(person, telegram):
    def cell(words):
        return {"text": words, "align": "left", "valign": "top"}

    def paragraph(*text):
        return {"type": "paragraph", "text": list(text)}

    blocks = [
        {"type": "heading", "size": 2, "text": "Fix it"},
        paragraph(
            "Use ",
            {"type": "code", "text": "a_b"},
            ", ",
            {"type": "bold", "text": [{"type": "strikethrough", "text": "not"}]},
        ),
        {
            "type": "list",
            "items": [
                {
                    "label": "1.",
                    "value": 1,
                    "blocks": [paragraph({"type": "url", "text": "Read", "url": "https://a.example"})],
                }
            ],
        },
        {"type": "table", "cells": [[cell("a"), cell("b")], [cell("1|2"), {"align": "left", "valign": "top"}]]},
        {"type": "details", "summary": "More", "blocks": [{"type": "pre", "text": "ls", "language": "sh"}]},
        {"type": "photo", "photo": telegram.photo(b"pixels"), "caption": {"text": "The crash"}},
    ]

    telegram.write("", rich_message={"blocks": blocks})

    [post] = person.posts(person.rows()[0])
    assert post["body"].split("\n\n") == [
        "## Fix it",
        "Use `a_b`, ~~not~~",
        "1. Read (https://a.example)",
        "| a | b |\n| --- | --- |\n| 1\\|2 |  |",
        "More",
        "```sh\nls\n```",
        "The crash",
    ]
    assert len(post["attachments"]) == 1


def test_a_table_pasted_in_slack_is_a_markdown_table(person, slack):
    bold = {"type": "text", "text": "Plan", "style": {"bold": True}}
    rich = {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": [bold]}]}
    rows = [[rich, {"type": "raw_text", "text": "Price"}], [None, {"type": "raw_number", "value": 4.5, "text": "4.50"}]]

    slack.write("Use these", attachments=[{"id": 1, "blocks": [{"type": "table", "rows": rows}]}])

    assert person.posts(person.rows()[0])[0]["body"] == "Use these\n\n| Plan | Price |\n| --- | --- |\n|  | 4.50 |"


@pytest.mark.parametrize("arrives", ["Make List<String> work & more", "Make List&lt;String&gt; work &amp; more"])
def test_a_slack_command_keeps_every_character_whether_or_not_it_is_escaped(person, slack, arrives):
    slack.write(f"/new {arrives}")

    assert person.posts(person.rows()[0])[0]["body"] == "Make List<String> work & more"


def test_a_slack_file_is_followed_among_slacks_own_hosts_only(person, slack):
    slack.deliver(slack.with_a_picture("Here"))
    slack.files_at = "https://elsewhere.invalid/{}"
    slack.deliver(slack.with_a_picture("And here"))

    kept, lost = person.posts(person.rows()[0])
    assert ([each["size"] for each in kept["attachments"]], lost["attachments"]) == ([6], [])
    assert "not the provider's own" in slack.texts[-1]
