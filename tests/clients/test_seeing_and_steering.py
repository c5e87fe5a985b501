"""Watching a real client's steps from a phone, steering it, choosing for it, and its limits."""

import time
from datetime import datetime

import pytest
from playwright.sync_api import expect

from tests.clients.test_worker import CLAUDE, CODEX
from tests.fakes.scripted_model import TOKENS_IN, TOKENS_OUT, Refuse, Use
from tests.support.acp_worker import stop
from tests.support.actor import eventually
from tests.support.browser import button, reply_box, tap
from tests.support.conversations import choose, input_state, options, steps

SKILL = "---\nname: ship\ndescription: Ship it\n---\nTHE SHIPPING LIST"
SKILLS = {CLAUDE: ".claude/skills/ship/SKILL.md", CODEX: ".agents/skills/ship/SKILL.md"}


@pytest.fixture(params=[CLAUDE, CODEX], ids=lambda client: client.name)
def client(request):
    return request.param


def edit(client, desk, name):
    if client is CLAUDE:
        return Use("Write", {"file_path": str(desk.repository / name), "content": "new\n"})
    patch = f"*** Begin Patch\n*** Add File: {name}\n+new\n*** End Patch"
    return Use("exec_command", {"cmd": f"apply_patch <<'EOF'\n{patch}\nEOF"})


def menu(desk):
    agent_id = desk.person.get_profile()["default_agent_id"]
    return eventually(lambda: desk.person.get_agent_options(agent_id=agent_id, project="shop")["menu"], 60)


def test_from_a_phone_the_person_watches_steers_and_chooses(desk, model, client, open_app):
    desk.write(desk.repository / SKILLS[client], SKILL)
    client.work(desk)
    other_model = menu(desk)["models"][-1]
    # The second step waits, so that the message surely finds the turn running.
    script = model.script(
        "Fix the tests",
        ["I will run them.", client.run("touch ran; echo 2 failed; exit 3")],
        edit(client, desk, "first.txt"),
        "I fixed the basket only.",
        edit(client, desk, "second.txt"),
        "Edited unasked.",
        "Shipped.",
    )
    page = open_app("phone")

    def send(words, how="Send"):
        reply_box(page).fill(words)
        tap(page, button(page.locator(".reply"), how))

    def allow(words):
        expect(card := page.locator(".approval.open", has_text=words)).to_be_visible(timeout=60_000)
        tap(page, button(card, "Allow"))

    def says(words):
        expect(page.locator(".post", has_text=words)).to_be_visible(timeout=60_000)

    tap(page, button(page, "New thread"))
    page.get_by_role("textbox", name="Message").fill(script.task)
    tap(page, button(page.get_by_label("Projects with a worker online"), "shop"))
    page.locator('#composer [name="mode"]').select_option(label="Ask first")
    tap(page, button(page.locator("#composer"), "Send"))
    allow("2 failed")

    failed = page.locator(".latest .step.command")
    expect(failed.get_by_label("Output")).to_have_text("2 failed", timeout=60_000)
    expect(failed).to_contain_text("Exit 3")
    expect(page.locator(".approval.open", has_text="first.txt")).to_be_visible(timeout=60_000)
    send("Only the basket", "Steer")
    expect(page.locator(".post", has_text="Only the basket")).to_contain_text("Joined the running round")
    allow("first.txt"), says("I fixed the basket only.")
    assert "Only the basket" in script.heard
    expect(page.locator(".round summary")).to_contain_text("5 steps, 2 allowed")
    expect(page.locator(".approval:visible")).to_have_count(0)

    tap(page, page.locator(".options-bar"))
    page.locator('#options [name="mode"]').select_option(label="Accept edits")
    page.locator('#options [name="model"]').select_option(other_model["value"])
    page.locator('#options [name="effort"]').select_option("high")
    [thread] = desk.person.every("list_topics")
    eventually(lambda: (desk.person.thread(thread)["agent_options"] or {}).get("effort"))
    tap(page, button(page.locator("#options"), "Close"))
    send("And the other file"), says("Edited unasked.")
    assert ((desk.repository / "second.txt").exists(), thread["project"]["name"]) == (True, "shop")
    assert sum(bool(each["questions"]) for each in desk.person.posts(thread)) == 2
    [before, *_, (named, effort)] = script.settings
    assert (other_model["value"] in named, effort, before[0] == named) == (True, "high", False)

    reply_box(page).press_sequentially("/shi")
    tap(page, page.get_by_role("option", name="/ship"))
    tap(page, button(page.locator(".reply"), "Send")), says("Shipped.")
    assert "THE SHIPPING LIST" in script.heard
    assert script.heard.count("Only the basket") == 1

    usage = desk.person.get_usage(thread_id=thread["thread_id"])
    assert (usage["input_tokens"], usage["output_tokens"]) == (6 * TOKENS_IN, 6 * TOKENS_OUT)
    assert (usage["cost_usd"] is None) == (client is CODEX)
    tap(page, page.locator(".options-bar"))
    expect(page.get_by_label("Usage")).to_contain_text("In 3 rounds: 6k tokens in, 300 out")
    expect(page.get_by_label("Usage")).to_contain_text("context 1% full")


def test_choices_and_costs_outlast_a_restart_and_quoted_words_run_nothing(server, desk, model, client):
    desk.write(desk.repository / SKILLS[client], SKILL)
    desk.write(desk.repository / "notes.txt", "THE PRIVATE NOTES")
    worker, offered = client.work(desk), menu(desk)
    accepting = next(each["value"] for each in offered["modes"] if each["label"] == "Accept edits")
    assert [each["label"] for each in offered["modes"] if not each["asks"]] == []
    script = model.script("Begin", "Begun.", edit(client, desk, "a.txt"), "Edited.", "Compacted.")
    sam = server.person.new_person("Sam")
    chosen = {"mode": accepting, "model": offered["models"][-1]["value"], "effort": "high"}
    thread = desk.give(script.task, agent_options=chosen, group_id=desk.person.new_group(sam))
    desk.outcome(thread)

    stop(worker), client.work(desk)
    sam.reply(thread, "/ship and $ship with @notes.txt")
    desk.person.reply(thread, "Go on")

    assert desk.outcome(thread, 2)["body"] == "Edited."
    assert (len(set(script.settings)), options(desk.person, thread)) == (1, chosen)
    assert ["@notes.txt" in script.heard, "SHIPPING LIST" in script.heard, "PRIVATE" in script.heard] == [1, 0, 0]
    first, second = (each["usage"] for each in desk.person.get_usage(thread_id=thread["thread_id"])["rounds"])
    assert (first["input_tokens"], second["input_tokens"]) == (TOKENS_IN, 2 * TOKENS_IN)
    assert client is CODEX or second["cost_usd"] == pytest.approx(2 * first["cost_usd"], abs=1e-9) != 0

    desk.person.reply(thread, "/compact")

    assert not desk.outcome(thread, 3)["outcome"]["failed"]
    assert [each["title"] for each in steps(desk.person, thread, round=3)] == ["Compacted the conversation"]


def test_a_message_never_joins_a_turn_whose_mode_has_been_left(desk, model, client):
    client.work(desk)
    modes = {each["label"]: each["value"] for each in menu(desk)["modes"]}

    def then(script):
        return edit(client, desk, "a.txt") if "Now edit" in script.heard else "Ran it."

    script = model.script("Run it", client.run("python3 -c 'print(1)'"), then, then)
    thread = desk.give(script.task, agent_options={"mode": modes["Accept edits"]})
    asked = desk.request_in(thread)

    choose(desk.person, thread, mode=modes["Ask first"])
    message = desk.person.reply(thread, "Now edit", steer=True)
    if client is CLAUDE:
        eventually(lambda: input_state(desk.person, message) == "joined")
    desk.person.answer(asked, "Allow")

    assert desk.request_in(thread)["questions"][0]["action"]["kind"] == "edit"
    assert not (desk.repository / "a.txt").exists()
    assert input_state(desk.person, message) == ("joined" if client is CLAUDE else None)


def test_work_continues_when_its_limit_resets(desk, model, client):
    def at_the_limit(script):
        reset = int(time.time()) + 6
        claudes = {"status": "rejected", "reset": reset, "5h-utilization": "1.0", "5h-reset": reset}
        headers = {f"anthropic-ratelimit-unified-{name}": each for name, each in claudes.items()}
        codexes = {"used-percent": 100, "window-minutes": 300, "reset-at": reset}
        headers |= {f"x-codex-primary-{name}": each for name, each in codexes.items()}
        resets.append(reset)
        return Refuse(429, "usage_limit_reached", "Used up", headers, {"resets_at": reset})

    # Only a subscription's limits say when they reset.
    desk.env["CLAUDE_CODE_OAUTH_TOKEN"], resets = desk.env.pop("ANTHROPIC_API_KEY"), []
    client.work(desk)
    script = model.script("Build it", *[lambda script: "Built." if resets else at_the_limit(script)] * 2)
    thread = desk.give(script.task)
    assert "usage limit" in desk.outcome(thread)["body"]
    progress = desk.person.get_progress(thread_id=thread["thread_id"])
    assert datetime.fromisoformat(progress["resets_at"]).timestamp() == resets[0]

    desk.person.retry_work(thread_id=thread["thread_id"], at_reset=True)

    built = desk.outcome(thread, 2)
    assert (built["body"], datetime.fromisoformat(built["created_at"]).timestamp() >= resets[0]) == ("Built.", True)


def test_a_plan_takes_claude_out_of_the_mode_that_allowed_everything(desk, model):
    CLAUDE.work(desk, "--allow-unasked"), menu(desk)
    script = model.script("Tidy up", *CLAUDE.plan("# Tidy"), CLAUDE.run("touch tidied"), "I may not.")
    thread = desk.give(f"/plan {script.task}", agent_options={"mode": "bypassPermissions"})

    desk.person.answer(desk.request_in(thread), "Allow"), desk.person.answer(desk.request_in(thread), "Deny")

    assert (desk.outcome(thread)["body"], options(desk.person, thread)["mode"]) == ("I may not.", "default")
    assert not (desk.repository / "tidied").exists()
