"""Long requests, finished work and its buttons, and the commands that list and stop work."""

import re

import pytest

from tests.channels.test_bots import tap
from tests.fakes.loopback import HANG_UP
from tests.support.changes import DIFF, report
from threadbox.channels.outbound import app_links

PLAN = "\n".join(f"{number}. Do *step* {number} of the plan, with care." for number in range(230))


@pytest.fixture
def round(person, agent, bot):
    person.update_profile(default_agent_id=agent.id)
    bot.write("Offer free shipping")
    return agent.claim()


def ask_to(agent, round, kind, **input):
    question = {"prompt": "May I?", "action": {"kind": kind, "tool": "Tool", "input": input}}
    return agent.create_post(thread_id=round["thread"]["thread_id"], questions=[question])["post"]


def latest_errand(person, round):
    return person.get_changes(thread_id=round["thread"]["thread_id"])["changes"]["last_errand"]


@pytest.mark.parametrize("plan", [PLAN, "\n".join([PLAN] * 2)], ids=["in its post", "stored beside its post"])
def test_a_long_plan_is_sent_whole_and_only_its_last_message_allows(person, agent, bot, round, plan):
    asked = ask_to(agent, round, "plan", plan=plan)

    *parts, last = bot.shown
    assert "\n".join(each.text.partition("\n\n")[2] for each in parts) == f"{plan}\nTool"
    assert ([each.buttons for each in parts], [*last.buttons]) == ([{}] * len(parts), ["Allow", "Deny"])
    bot.write("Allow", quoting=parts[0])
    assert person.question(asked)["state"] == "open"
    tap(bot, last, "Allow")
    assert person.question(asked)["chosen"] == ["Allow"]


def test_a_break_within_a_commands_line_is_marked(agent, bot, round):
    command = "echo " + "word " * 1_000 + "\nrm -r build"

    ask_to(agent, round, "command", command=command)

    code = [(words, "goes on in the next part" in each.text) for each in bot.shown[:-1] for _, words in each.styled]
    assert "".join(words + "\n" * (not goes_on) for words, goes_on in code) == f"{command}\nTool\n"


def test_a_part_that_may_not_have_arrived_leaves_no_allow_until_it_is_sent_again(person, agent, bot, round):
    bot.after_taking.append(HANG_UP)

    asked = ask_to(agent, round, "plan", plan=PLAN)

    assert [*bot.shown[-1].buttons] == ["Deny"]
    bot.write("Allow", quoting=bot.shown[-1])
    assert person.question(asked)["state"] == "open"
    bot.write("/inbox"), tap(bot, bot.shown[-1], *bot.shown[-1].buttons), tap(bot, bot.shown[-1], "Allow")
    assert person.question(asked)["chosen"] == ["Allow"]


def test_no_message_links_to_an_address_that_a_phone_cannot_open(person, agent, any_channel):
    person.update_profile(default_agent_id=agent.id)
    any_channel.write("Tidy up")
    round, file_id = agent.claim(), agent.create_upload(name="empty.txt", text="")["file_id"]
    agent.create_post(thread_id=round["thread"]["thread_id"], attachment_ids=[file_id])
    ask_to(agent, round, "command", command="echo שלום")

    any_channel.write("Allow", quoting=any_channel.shown[-1]), any_channel.write("/inbox")

    assert not re.search(r"https?://", " ".join(any_channel.texts))
    assert sum("on the computer that runs it" in each for each in any_channel.texts) >= 3


@pytest.mark.parametrize(
    ("url", "can"),
    [
        ("http://localhost:8737", False),
        ("http://[::1]:1", False),
        ("http://0.0.0.0:1", False),
        ("https://a.ts.net", True),
        ("http://192.168.1.4:8737", True),
    ],
)
def test_which_addresses_a_phone_can_open(url, can):
    assert app_links.where(url, "/app") == (f"at {url}/app" if can else app_links.ON_THE_COMPUTER)


def test_finished_work_comes_with_its_changes_and_merging_asks_once_more(person, agent, bot, round):
    check = {"revision": "1-abc", "command": "npm test", "passed": False, "output": "2 failed"}
    report(agent, round["thread"], check=check, can_undo=True)

    agent.finish(round, body="Shipping is free now.")

    summary, diff, review = bot.shown
    assert (summary.text, diff.file.decode()) == ("Shipping is free now.", DIFF)
    assert all(each in review.text for each in ("1 file, +2 −1", "basket.py +2 −1", "checks failed", "2 failed"))
    assert [*review.buttons] == ["Run checks", "Merge", "Pull request", "Undo"]
    tap(bot, review, "Merge")
    assert ("into main" in bot.texts[-1], latest_errand(person, round)) == (True, None)
    tap(bot, asking := bot.shown[-1], "Yes, merge"), tap(bot, asking, "Yes, merge")
    errand = latest_errand(person, round)
    assert (errand["kind"], errand["revision"], errand["errand_id"][-1]) == ("merge", "1-abc", "1")


def test_a_button_for_an_earlier_revision_changes_nothing(person, agent, bot, round):
    report(agent, round["thread"], can_undo=True), agent.finish(round)
    tap(bot, review := bot.shown[-1], "Merge")
    asking = bot.shown[-1]

    report(agent, round["thread"], revision="2-def", can_undo=True)

    for shown, title in [(asking, "Yes, merge"), *((review, each) for each in review.buttons)]:
        tap(bot, shown, title)
        assert ("out of date" in bot.texts[-1], latest_errand(person, round)) == (True, None)


def test_failed_work_has_a_retry_that_works_for_that_round_only(agent, bot, round):
    agent.finish(round, body="It broke.", failed=True)

    tap(bot, offer := bot.shown[-1], "Retry")

    agent.finish(again := agent.claim(), body="It broke again.", failed=True), tap(bot, offer, "Retry")
    assert (again["inputs"][0]["body"], "out of date" in bot.texts[-1], agent.claim()) == (
        "Offer free shipping",
        True,
        None,
    )


def test_status_lists_what_runs_and_waits_and_cancel_stops_the_chats_thread(person, agent, bot, round):
    queued, _ = person.assign(agent, "Paint the shed"), agent.ask("Which colour?")

    bot.write("/threadbox-status" if bot.NAME == "slack" else "/status")

    assert re.match("Running\n• Offer free shipping\n\nQueued\n• Paint the shed\n\n.*\n1. Which colour", bot.texts[-1])
    bot.write("/cancel")
    assert [person.thread(each)["status"] for each in (round["thread"], queued)] == ["cancelled", "queued"]
    assert (bot.texts[-1], [*bot.shown[-1].buttons]) == ("Cancelled: Offer free shipping", ["Retry"])
    bot.write("/cancel")
    assert bot.texts[-1].startswith("Nothing is running in")


def test_plan_starts_a_thread_in_slack(person, agent, slack):
    agent.announce_worker(worker="laptop", projects=["shop"])

    slack.write("/plan"), slack.write("/plan shop: Add a discount")

    [row] = person.rows()
    assert (person.posts(row)[0]["body"], row["project"]["name"]) == ("/plan Add a discount", "shop")
    assert [each.partition(":")[0] for each in slack.texts] == ["Write the task after it, as in", "Started"]


def test_the_review_has_every_note_whole_and_says_if_its_diff_may_be_missing(agent, bot, round):
    notes = [
        f"*Neither shown nor merged, since there may be secrets in it:* `config/{each}/{'x' * 60}`" for each in "abcd"
    ]
    report(agent, round["thread"], notes=notes)
    bot.after_taking.append(HANG_UP)

    agent.finish(round)

    assert " ".join(bot.texts).count("x" * 60) == 4
    assert "may not have arrived" in bot.texts[-1]


def test_a_command_with_too_few_or_too_many_words_says_what_became_of_it(person, agent, bot, round):
    bot.write("/plan"), bot.write("/cancel please")

    assert [each.partition(":")[0] for each in bot.texts] == ["Write the task after it, as in", "Cancelled"]
    assert (len(person.posts(round["thread"])), "not passed on" in bot.texts[-1]) == (1, True)


def test_words_stay_queued_when_a_projects_own_command_is_denied(agent, bot, round):
    action = {"kind": "command", "tool": ".threadbox.toml", "input": {"command": "npm test"}}
    agent.create_post(thread_id=round["thread"]["thread_id"], questions=[{"prompt": "Run it?", "action": action}])

    bot.write("Also rename the footer", quoting=(request := bot.shown[-1])), tap(bot, request, "Deny")

    agent.finish(round)
    assert agent.claim()["inputs"][0]["body"] == "Also rename the footer"


def test_a_merge_that_failed_comes_back_with_what_git_said(person, agent, bot, round):
    report(agent, round["thread"]), agent.finish(round)
    tap(bot, bot.shown[-1], "Merge"), tap(bot, bot.shown[-1], "Yes, merge")

    errand_id, body = latest_errand(person, round)["errand_id"], "It was not merged. Git refused."
    agent.finish_errand(errand_id=errand_id, failed=True, body=body, reason=f"{body}\n\nPlease tell me who you are.")

    assert (bot.texts[-3:-1], "Merge" in bot.shown[-1].buttons) == ([body, "Please tell me who you are."], True)
