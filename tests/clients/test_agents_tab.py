"""Conversations in terminals and under workers, as the Agents tab lists them."""

import os
import signal
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from tests.clients.desk import bash, follow_the_pointer, shell
from tests.clients.test_worker import CLAUDE
from tests.fakes.scripted_model import Use
from tests.support.actor import eventually
from tests.support.browser import button, reply_box, tap
from tests.support.conversations import states
from tests.support.laptop import open_requests
from tests.support.screen import ENTER


def kill(pids):
    assert pids
    for pid in pids:
        os.kill(pid, signal.SIGKILL)


@pytest.mark.long
@pytest.mark.timeout(400)
def test_five_conversations_in_four_clients_show_their_true_states(desk, model, open_app):
    def become(expected, seconds=60):
        with suppress(AssertionError):
            eventually(lambda: states(desk.person) == expected, seconds)
        assert states(desk.person) == expected

    desk.connect("claude", "--grace", 600), desk.connect("codex", "--grace", 600)
    desk.claude(model.script("Say hello", "Hello."))
    asking = desk.claude(model.script("Build it", bash("touch built; sleep 600")))
    desk.codex(model.script("Tag it", shell("touch tagged")))
    opencode = desk.work_with_opencode()
    desk.outcome(desk.give(model.script("Count them", "Three.").task))
    desk.work_with_gemini()
    [gemini] = [each for each in desk.person.every("list_agents") if each["name"] == "Gemini CLI"]
    painting = model.script("Paint it", Use("run_shell_command", {"command": "touch painted"}))
    desk.person.create_topic(body=painting.task, assignee=gemini["id"])
    first = {
        "Say hello": "idle",
        "Build it": "stopped",
        "Tag it": "stopped",
        "Paint it": "stopped",
        "Count them": "idle",
    }
    eventually(lambda: open_requests(desk.person), 90)
    become(first)
    page = open_app("phone", at="/app/agents")
    expect(page.locator(".conversation-row")).to_have_count(5)

    asking.shows("Do you want"), asking.press(ENTER)
    expect(page.locator(".conversation-row", has_text="Build it")).to_contain_text("Running")
    asking.process.kill(), asking.process.wait()
    opencode.kill(), opencode.wait()
    kill(desk.processes("gemini --acp"))
    kill(desk.processes("app-server"))

    become(dict.fromkeys(first, "ended") | {"Say hello": "idle"}, 20)
    expect(page.get_by_label("Ended in the last week").get_by_role("listitem")).to_have_count(4)


def test_a_short_turn_is_opened_and_answered_and_later_goes_on_under_a_worker(desk, model, open_app):
    desk.connect("claude", "--grace", 600)
    script = model.script("Name the shop", "I suggest Tally.", follow_the_pointer, "Then Tallis.", "It was Tallis.")
    screen, page = desk.claude(script), open_app("phone", at="/app/agents")
    screen.shows("I suggest Tally.")
    listed = page.locator(".conversation-row", has_text="Idle")
    expect(listed).to_contain_text("Name the shop", timeout=60_000)
    assert desk.person.every("list_topics") == []

    tap(page, listed)
    expect(page.locator(".post")).to_contain_text("I suggest Tally.", timeout=60_000)
    reply_box(page).fill("That one is taken")
    tap(page, button(page, "Send"))
    expect(page.locator(".post", has_text="Then Tallis.")).to_be_visible(timeout=60_000)

    desk.commit(), CLAUDE.work(desk, "--worktree")
    screen.process.kill(), screen.process.wait()
    expect(page.locator("#thread-work")).to_contain_text("Ended in a terminal")
    reply_box(page).fill("What was it?")
    tap(page, button(page, "Send and continue on the worker"))

    expect(page.locator(".post", has_text="It was Tallis.")).to_be_visible(timeout=60_000)
    assert (script.heard.count("I suggest Tally."), script.heard.count("That one is taken")) == (1, 1)
    assert not list((desk.home / ".threadbox-work").glob("worktrees/*"))
    assert [each["in_terminal"] for each in desk.person.every("list_conversations")] == [False]
