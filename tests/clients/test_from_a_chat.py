"""From a bot's token to a merge, by chat and with no public address."""

import pytest
from playwright.sync_api import expect

from tests.clients.desk import bash
from tests.clients.test_worker import CLAUDE
from tests.fakes.channels import FAKES, paired
from tests.support.actor import eventually
from tests.support.browser import button


@pytest.fixture
def person(own_server):
    return own_server.person


@pytest.mark.parametrize("name", ["telegram", "slack"])
def test_a_bot_is_set_up_and_paired_and_a_tap_lets_claudes_command_run(desk, model, open_app, name):
    with FAKES[name](desk.person.place) as chat:
        page = open_app(at="/app/settings")
        form = page.locator(f"#channel-{name}")
        form.locator("summary").click()
        if name == "slack":
            chat.install(form.locator("pre").text_content())
        for setting in chat.settings.keys() - {"signing_secret"}:
            form.locator(f'[name="{setting}"]').fill(chat.settings[setting])
        button(form, "Save").click()
        button(page, f"Pair {name.title()}").click()
        expect(page.get_by_label("Send me every request here")).to_be_checked()
        if name == "telegram":
            expect(page.locator("#pair .qr-code svg")).to_be_visible()
            chat.write(
                "/start " + page.get_by_role("link", name="Open the chat").get_attribute("href").partition("=")[2]
            )
        else:
            chat.write(page.locator("#pair .code").text_content())
        expect(page.locator("#pair")).to_be_hidden()

        desk.connect("claude", "--grace", 0)
        desk.claude(model.script("Build it", bash("touch built"), "It is built."))
        [request] = eventually(lambda: [each for each in chat.shown if "Allow" in each.buttons], 60)
        assert ("touch built" in request.text, (desk.repository / "built").exists()) == (True, False)
        chat.write("", quoting=request, tap="Allow")

        eventually((desk.repository / "built").exists)
        eventually(lambda: "✓ Allowed" in request.text and chat.texts[-1].endswith("It is built."))


@pytest.mark.parametrize("name", ["telegram", "slack"])
def test_a_change_goes_from_new_through_a_long_plan_to_a_merge_by_chat_alone(desk, model, name):
    plan = "\n".join(
        f"{number}. Do step {number} of the plan, with all the care that it needs." for number in range(150)
    )
    assert len(plan) > 9_000
    desk.commit(**{".threadbox.toml": 'check = "test -e paint"'})
    desk.git("config", "user.name", "Test"), desk.git("config", "user.email", "test@example.org")
    steps = [*CLAUDE.plan(plan), bash("echo red > paint"), "It is red.", bash("echo green > paint"), "It is green."]
    script = model.script("Paint the shop", *steps)
    CLAUDE.work(desk, "--worktree")
    eventually(lambda: desk.person.get_profile()["default_agent_id"], 60)

    with paired(name, desk.person) as chat:
        seen = 0

        def next_with(title):
            nonlocal seen
            seen = (
                1
                + eventually(
                    lambda: [n for n, each in enumerate(chat.shown) if n >= seen and title in each.buttons], 60
                )[0]
            )
            return chat.shown[seen - 1]

        def tap(title, on=None):
            chat.write("", quoting=(on := on or next_with(title)), tap=title)
            return on

        def says(words):
            eventually(lambda: any(words in each for each in chat.texts[seen:]), 60)

        chat.write(f"/new shop: /plan {script.task}")
        tap("Allow")
        assert all(any(line in each for each in chat.texts) for line in plan.splitlines())
        tap("Allow"), tap("Merge")
        stale = next_with("Yes, merge")
        chat.write("Make it green", quoting=stale), tap("Allow")
        review = next_with("Merge")
        tap("Yes, merge", stale), says("out of date")
        assert not (desk.repository / "paint").exists()
        assert b"+green" in [each.file for each in chat.shown if each.file][-1]

        tap("Run checks", review), tap("Allow")
        assert "The checks passed" in tap("Merge").text
        tap("Yes, merge"), says("Merged into")

    assert (desk.git("show", "HEAD:paint").strip(), "127.0.0.1" in " ".join(chat.texts)) == ("green", False)
