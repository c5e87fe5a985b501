"""What Telegram and Slack have in common, through their webhooks."""

import copy
import json
import random

import pytest

from tests.fakes import slack as slack_api
from tests.fakes import telegram as telegram_api
from tests.fakes.channels import FAKES
from tests.fakes.loopback import HANG_UP
from tests.support.actor import refused
from tests.support.times import from_now, later


@pytest.fixture
def chat(person, bot):
    person.update_profile(escalation={"after_minutes": 0})
    return bot


def tap(chat, shown, title, **details):
    return chat.write("", quoting=shown, tap=title, **details)


def channel(person, chat):
    return next(each for each in person.list_channels()["items"] if each["channel"] == chat.NAME)


@pytest.mark.parametrize("name", ["telegram", "slack"])
def test_a_wrong_token_is_refused_at_once_and_pairing_offers_every_request(box, person, agent, name):
    asked = agent.ask("Waiting already?")
    with FAKES[name](box) as chat:
        with refused("validation_error", "settings") as wrong:
            person.set_channel(channel=name, settings=chat.settings | {"bot_token": "1:wrong"})
        assert ("refuses the bot token" in wrong.value.message, channel(person, chat)["configured"]) == (True, False)
        chat.set_up(person).write(person.pair_channel(channel=name)["code"])

        tap(chat, chat.shown[0], "Send me every request here")
        with later(seconds=30):
            box.run_schedule(), box.run_schedule()
            tap(chat, chat.shown[-1], "No")

    assert person.question(asked)["chosen"] == ["No"]


def test_a_code_carries_the_latest_choice_of_every_request(box, person):
    with FAKES["telegram"](box) as chat:
        chat.set_up(person)
        code = person.pair_channel(channel="telegram")["code"]
        assert person.pair_channel(channel="telegram", every_request=True, keep_code=True)["code"] is None
        assert person.get_profile()["escalation"] is None

        chat.write(code)

        assert (person.get_profile()["escalation"]["after_minutes"], chat.shown[0].buttons) == (0, {})
        with refused("validation_error"):
            person.pair_channel(channel="telegram", keep_code=True)


def test_a_tap_allows_and_its_message_then_says_so_and_has_no_buttons(person, agent, chat):
    asked = agent.ask_to_run("rm -rf <build> && echo *done*", subject="x" * 200)
    [request] = chat.shown
    assert any(
        style == "pre" and words.startswith("rm -rf <build> && echo *done*\n") for style, words in request.styled
    )
    as_it_was = copy.deepcopy(request)

    repeated = tap(chat, request, "Allow")
    chat.deliver(repeated)

    assert (person.question(asked)["chosen"], len(person.posts(asked))) == (["Allow"], 2)
    assert (request.text.endswith(f"✓ Allowed, from {chat.NAME.title()}"), request.buttons) == (True, {})
    tap(chat, as_it_was, "Deny")
    assert ("not waiting" in chat.texts[-1], person.question(asked)["chosen"], len(person.posts(asked))) == (
        True,
        ["Allow"],
        2,
    )


def test_a_decision_that_no_agent_has_received_says_so_until_one_has(box, person, agent, chat):
    prompt, asleep = (agent.ask_to_run(each, question={"lease_seconds": 60}) for each in ("make", "make clean"))
    allowed = f"✓ Allowed, from {chat.NAME.title()}"
    for request in (requests := list(chat.shown)):
        tap(chat, request, "Allow")
    agent.keep_asking(post_id=prompt["post_id"])

    def endings(minutes):
        with later(minutes=minutes):
            box.run_schedule()
        return [request.text.rpartition("\n")[2] for request in requests]

    assert endings(0) == [allowed, allowed]
    assert endings(1) == [allowed, f"{allowed}. No agent has received this."]
    with later(minutes=2):
        agent.keep_asking(post_id=asleep["post_id"])
    assert endings(2) == [allowed, allowed]


@pytest.mark.parametrize(
    ("end", "words"),
    [
        (lambda box, person, agent, asked: person.answer(asked, "No"), "✓ Answered: No"),
        (lambda box, person, agent, asked: person.close_question(post_id=asked["post_id"]), "Dismissed."),
        (
            lambda box, person, agent, asked: agent.close_question(post_id=asked["post_id"], reason="Too late"),
            "Withdrawn. Too late",
        ),
        (lambda box, person, agent, asked: box.run_schedule(), "Expired."),
    ],
    ids=["answered in the app", "dismissed", "withdrawn", "expired"],
)
def test_however_a_question_ends_elsewhere_its_message_says_how(box, person, agent, chat, end, words):
    asked = agent.ask(expires_at=from_now(minutes=5))

    with later(minutes=6 if words == "Expired." else 0):
        end(box, person, agent, asked)

    assert [(each.text.rpartition("\n")[2], each.buttons) for each in chat.shown] == [(words, {})]


def test_a_question_that_ends_while_it_is_being_sent_loses_its_buttons(box, person, agent, bot):
    bot.write("Hello")
    with box.holding_queue():
        asked = agent.ask(reply_to=person.posts(person.rows()[0])[0]["post_id"])
        is_recording = lambda action, _: action == "TransactWriteItems" and bot.shown  # noqa: E731
        with box.interrupted_by(lambda: person.answer(asked, "No"), is_recording) as answered:
            type(box.host.queue).deliver_batch(box.host.queue)

    assert (len(answered), bot.shown[0].buttons, bot.texts[0].endswith("Answered: No")) == (1, {}, True)


def test_only_the_paired_persons_tap_counts(box, person, agent, chat):
    other, stranger = person.new_person("Sam"), {"telegram": 700100999, "slack": "U0KIM"}[chat.NAME]
    asked = agent.ask_to_run()
    [request], before = chat.shown, box.items()
    tap(chat, request, "Allow", sender=stranger)
    assert box.items() == before

    chat.write(other.pair_channel(channel=chat.NAME)["code"], sender=stranger)
    tap(chat, request, "Allow", sender=stranger)

    assert (person.question(asked)["state"], bool(request.buttons)) == ("open", True)


def test_several_choices_and_several_questions_are_answered_by_taps(person, agent, chat):
    colours = {"prompt": "Colours?", "options": ["Red", "Green", "Blue"], "multiple": True}
    sent = agent.send_message(
        questions=[colours, {"prompt": "Coats?", "options": [f"{n} coats" for n in range(1, 21)]}]
    )
    first, second = chat.shown
    tap(chat, first, "Send these")
    assert "Nothing is chosen" in chat.texts[-1]

    for title in ("☐ Red", "☐ Green", "☐ Blue", "☑ Green", "Send these"):
        tap(chat, first, title)
    assert (first.buttons, len(second.buttons)) == ({}, 20)
    tap(chat, second, "20 coats")

    assert [each["chosen"] for each in person.posts(sent)[0]["questions"]] == [["Red", "Blue"], ["20 coats"]]


def test_the_buttons_of_a_send_that_was_never_confirmed_work(person, agent, chat):
    chat.after_taking = [HANG_UP]
    asked = agent.ask()

    tap(chat, chat.shown[0], "Yes")

    assert (person.question(asked)["chosen"], chat.shown[0].buttons) == (["Yes"], {})


def test_finished_work_is_reported_with_its_files_and_a_reply_goes_on_in_its_thread(person, agent, chat):
    thread = person.assign(agent, "Paint the door")
    file_id = agent.create_upload(name='a "door".diff', text="+green\n")["file_id"]
    agent.finish(agent.claim(), body="It is **green**.", attachment_ids=[file_id])
    report, file = chat.shown
    assert (report.text, report.styled, file.file) == (
        "Ada · Paint the door\n\nIt is green.",
        [("bold", "green")],
        b"+green\n",
    )
    agent.ask("Elsewhere?")

    chat.write("Now the gate", quoting=report)

    round = agent.claim()
    assert (round["thread"]["thread_id"], round["inputs"][0]["body"]) == (thread["thread_id"], "Now the gate")


def test_inbox_lists_what_waits_and_a_tap_brings_a_request_that_was_seen(person, agent, bot):
    bot.write("/inbox")
    agent.ask("Which colour?", subject="Door")
    stopped = agent.ask_to_run(subject="Build")
    person.see(*person.posts(stopped))

    bot.write("/inbox")
    assert bot.texts[0] == "Nothing waits for you."
    assert list(bot.shown[1].buttons) == ["1. Build", "2. Door"]
    tap(bot, bot.shown[1], "1. Build")
    tap(bot, bot.shown[2], "Allow")

    assert person.question(stopped)["chosen"] == ["Allow"]


def test_new_names_a_project_and_an_edit_is_a_revision(person, agent, bot):
    agent.announce_worker(worker="laptop", projects=["shop"])
    bot.write("/new shop: Fix the till")
    written = bot.write("a < b & c")

    bot.deliver(bot.edit_of(written, "a > b"))

    [thread] = person.list_topics()["items"]
    assert (thread["project"]["name"], [each["body"] for each in person.posts(thread)]) == (
        "shop",
        ["Fix the till", "a > b"],
    )
    assert person.list_revisions(post_id=person.posts(thread)[1]["post_id"])["items"][0]["body"] == "a < b & c"


def test_a_rate_limit_is_obeyed_and_keeps_the_order(box, person, agent, bot):
    bot.write("Hello")
    limits = {
        "telegram": telegram_api.refusal(429, "Too Many Requests", retry_after=90),
        "slack": (429, {"ok": False}, {"retry-after": "90"}),
    }
    bot.refusals = [limits[bot.NAME]]
    for words in ("One", "Two"):
        agent.reply(person.rows()[0], words)

    for seconds, shown in [(80, []), (110, ["One", "Two"])]:
        with later(seconds=seconds):
            box.run_schedule()
        assert bot.texts == shown


def test_a_revoked_token_shows_in_settings_and_in_no_reason_until_it_works_again(box, person, agent, bot):
    bot.write("Hello")
    [row] = person.rows()
    bot.refusals = [
        {"telegram": telegram_api.refusal(401, "Unauthorized"), "slack": slack_api.refusal("token_revoked")}[bot.NAME]
    ]

    agent.reply(row)

    assert "refuses the bot token" in channel(person, bot)["problem"]
    assert bot.settings["bot_token"] not in json.dumps(box.items())
    agent.reply(row)
    assert channel(person, bot)["problem"] is None


PIECES = [
    "<!channel>",
    "<@U1>",
    "<b>",
    "&amp;",
    "*",
    "**",
    "_",
    "~~",
    "`",
    "```",
    "\n",
    "\n\n",
    " ",
    "[a](",
    ")",
    "\\",
    "🎉",
    "\u200b",
    "https://a.b/c",
    "word",
    "\ufdd4",
    "| a |\n|-|",
]


def test_no_text_can_make_a_send_fail_or_ping_anybody(person, agent, bot):
    bot.write("Hello")
    chance, [row] = random.Random(18), person.rows()
    for length in [1, 2, 3, 5, 10, 30] * 4 + [3_000]:
        before, body = len(bot.shown), "<!channel> " + "".join(chance.choices(PIECES, k=length))

        post = agent.create_post(thread_id=row["thread_id"], body=body)["post"]

        shown = "".join(bot.texts[before:])
        assert person.get_post(post_id=post["post_id"])["post"]["delivery"]["status"] == "sent"
        assert [shown.count(each) for each in ("<!channel>", "word", "🎉")] == [
            body.count(each) for each in ("<!channel>", "word", "🎉")
        ]


def test_a_long_plan_that_a_chat_could_reorder_can_be_read_and_denied_but_not_allowed(person, agent, bot):
    person.update_profile(escalation={"after_minutes": 0})

    agent.ask_to({"kind": "plan", "tool": "ExitPlanMode", "input": {"plan": "שלום " + "A step. " * 700 + "The end."}})

    assert ("".join(bot.texts).count("step."), "The end." in "".join(bot.texts)) == (700, True)
    assert [title for each in bot.shown for title in each.buttons] == ["Deny"]
