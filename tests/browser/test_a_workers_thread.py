"""A worker's thread as a conversation, its options, and the composer that starts one."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import another_tab, button, post, refuse, reply_box, tap, until
from tests.support.conversations import MENU, announce, command, options, report
from tests.support.times import from_now


@pytest.fixture
def task(person, agent):
    announce(agent)
    return person.assign(agent, "Offer free shipping", project="shop")


def at(thread):
    return f"/app/threads/{thread['thread_id']}"


def ask(agent, round, what="npm test", **more):
    action = {"kind": "command", "tool": "Bash", "input": {"command": what}}
    question = {"prompt": "Run it?", "action": action, "round_id": round["round_id"], **more}
    return agent.create_post(thread_id=round["thread"]["thread_id"], questions=[question])["post"]


def test_forty_approvals_are_one_line_and_their_record_stays(person, agent, task, open_app):
    round = agent.claim()
    for number in range(1, 41):
        (
            person.answer(asked := ask(agent, round, f"make {number}"), "Allow"),
            agent.keep_asking(post_id=asked["post_id"]),
        )
        report(
            agent,
            round,
            command(number, f"make {number}", approval=asked["post_id"], allowed=True),
            allowed=number,
            seconds=125,
        )
    agent.finish(round, body="It is free.")
    page = open_app("phone", at=at(task))

    expect(page.locator(".posts > li:visible")).to_contain_text(
        ["Offer free", "40 steps, 40 allowed, 2 min", "It is free."]
    )
    expect(page.locator(".posts > li:visible")).to_have_count(3)
    until(page, lambda: person.get_unseen(thread_id=task["thread_id"])["posts"] == [])
    tap(page, page.locator(".round summary"))
    expect(page.locator(".step")).to_have_count(40)
    tap(page, page.locator(".step").last.get_by_role("link", name="Allowed"))
    expect(page.locator(".approval:visible")).to_contain_text("make 40")
    tap(page, button(page, "Filters")), page.get_by_label("Show decided approvals").check()
    expect(page.locator(".approval:visible")).to_have_count(40)


def test_it_follows_the_steps_and_leaves_a_reader_and_a_writer_alone(agent, task, open_app):
    round, long = agent.claim(), "A line\n" * 30 + "<b>The end</b>"
    report(agent, round, *(command(number, output=long) for number in (1, 2, 3)))
    page = open_app("phone", at=at(task))
    reply_box(page).fill("Half a thought")

    report(agent, round, command(4, "make all", status="running"))
    expect(page.get_by_text("make all")).to_be_in_viewport()
    tap(page, page.locator(".round summary"))
    expect(page.locator("[data-kept] .step")).to_have_count(4)
    page.locator(".thread .scroller").evaluate("scroller => scroller.scrollTop = 0")
    report(agent, round, command(4, "make all", status="failed", exit_code=2), command(5, output=long))

    expect(page.locator("[data-kept] .step")).to_contain_text(["<b>The end</b>", "", "", "Exit 2", "npm test"])
    expect(post(page, "Offer free shipping")).to_be_in_viewport()
    expect(reply_box(page)).to_have_value("Half a thought")


def test_a_long_request_is_shown_from_its_top_and_its_wider_grants_are_behind_more(person, agent, task, open_app):
    round, page = agent.claim(), open_app("phone", at=at(task))

    asked = ask(agent, round, "echo more\n" * 80, options=[{"label": "Always allow", "detail": "Any echo"}])

    expect(page.get_by_text("Stopped until you decide")).to_be_in_viewport()
    expect(button(page, "Allow")).not_to_be_in_viewport()
    expect(page.get_by_text("Any echo")).to_be_hidden()
    tap(page, page.locator(".added-options summary")), tap(page, button(page, "Always allow"))
    until(page, lambda: person.question(asked)["chosen"] == ["Always allow"])


def test_a_message_says_where_it_stands_in_every_tab_and_can_be_withdrawn(person, agent, task, open_app):
    round, page = agent.claim(), open_app("phone", at=at(task))
    other = another_tab(page)
    for words, how in (("Later", "Send"), ("Now", "Steer")):
        reply_box(page).fill(words), tap(page, button(page.locator(".reply"), how))
        expect(post(page, words)).to_contain_text("Waits for the next round" if how == "Send" else "Waits to join")

    agent.take_input(round_id=round["round_id"], post_id=person.posts(task)[-1]["post_id"])
    tap(page, button(post(page, "Later"), "Withdraw"))

    expect(other.locator(".post")).to_contain_text(["Offer free", "Withdrawn", "Joined the running round"])
    expect(button(other, "Withdraw")).to_have_count(0)


def test_a_choice_that_was_refused_is_not_shown_as_made(person, task, open_app):
    page = open_app(at=at(task))
    page.locator(".options-bar").click()
    mode = page.locator('[name="mode"]')
    mode.select_option("anything")
    expect(page.get_by_text("may act without asking")).to_be_visible()
    expect(page.locator(".options-bar")).to_contain_text("Allow everything, may not ask")

    refuse(page, f"**/api/threads/{task['thread_id']}"), mode.select_option("default")

    expect(page.locator("#options")).to_contain_text("Not today.")
    expect(mode).to_have_value("anything")
    assert options(person, task)["mode"] == "anything"


def test_a_slash_lists_the_commands_and_an_unknown_one_is_pointed_out_first(person, task, open_app):
    page = open_app(at=at(task))
    reply_box(page).press_sequentially("/")
    expect(page.get_by_label("Commands").get_by_role("option")).to_contain_text(["/plan", "/compact", "/ship"])
    reply_box(page).press_sequentially("comp")
    expect(page.get_by_label("Commands").get_by_role("option")).to_have_count(1)

    button(page, "Send").click()
    expect(page.get_by_text("/comp is not one of this agent’s commands")).to_be_visible()
    assert len(person.posts(task)) == 1
    button(page, "Send").click()
    expect(post(page, "/comp")).to_be_visible()

    reply_box(page).press_sequentially("/sh")
    expect(page.get_by_label("Commands").get_by_role("option")).to_have_count(1)
    reply_box(page).press("Enter")
    expect(reply_box(page)).to_have_value("/ship ")


def test_continue_then_can_be_called_off(person, agent, task, open_app):
    agent.finish(agent.claim(), failed=True, resets_at=from_now(hours=3))
    page = open_app("phone", at=at(task))
    other = another_tab(page)
    expect(page.locator("#thread-work")).to_contain_text("Resets:")

    tap(page, button(page, "Continue then"))
    expect(other.locator("#thread-work")).to_contain_text("It continues when its usage limit resets")
    tap(page, button(page, "Cancel"))

    expect(button(other, "Continue then")).to_be_visible()
    assert not person.get_progress(thread_id=task["thread_id"])["continues"]


def test_the_composer_names_each_project_once_and_remembers_it_with_its_agent(person, agent, other_agent, open_app):
    announce(agent), announce(other_agent), announce(other_agent, "blog", MENU | {"usual": {"mode": "anything"}})
    page = open_app("phone")
    projects, chosen = (
        page.get_by_label("Projects with a worker online").get_by_role("button"),
        page.locator('[name="assignee"]'),
    )

    tap(page, button(page, "New thread"))
    expect(projects).to_have_text(["blog", "shop"])
    tap(page, projects.first)
    expect(chosen).to_have_value(other_agent.id)
    expect(page.get_by_text("may act without asking")).to_be_visible()
    tap(page, projects.last), chosen.select_option(agent.id)
    page.locator('[name="model"]').select_option("small")
    page.get_by_role("textbox", name="Message").fill("Add a banner")
    tap(page, button(page.locator("#composer"), "Send"))
    expect(page.locator(".options-bar")).to_contain_text("Small")

    page.goto(f"{person.place.url}/app"), tap(page, button(page, "New thread"))
    expect(page.locator('#composer [name="project"]')).to_have_value("shop")
    expect(chosen).to_have_value(agent.id)
    expect(page.locator('[name="model"]')).to_have_value("small")
