import re

from playwright.sync_api import expect

from tests.support.actor import eventually
from tests.support.browser import button, chosen, open_thread, row, send_what_is_held, unsent, until


def decided(person, asked):
    return eventually(lambda: person.question(asked)["chosen"])


def test_a_row_allows_a_command_that_it_shows_whole_and_only_links_to_a_longer_one(open_app, person, agent, screen):
    command = "echo " + "word " * 40 + "\u202eend"
    short, long = agent.ask_to_run(command, subject="Short"), agent.ask_to_run("echo " + "x" * 900, subject="Long")
    page = open_app(screen)

    shown = row(page, "Short").locator(".exact")
    expect(shown).to_have_text(command.replace("\u202e", "⟨U+202E⟩") + " Bash in /srv/shop")
    assert shown.evaluate("it => it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight")
    expect(button(row(page, "Long"), "Allow")).to_have_count(0)
    button(row(page, "Short"), "Allow").click()
    assert decided(person, short) == ["Allow"]

    row(page, "Long").get_by_role("link", name="Read it").click()
    expect(page.locator(".question")).to_contain_text("x" * 900)
    page.get_by_label("Reason").fill("Too long")
    button(page.locator(".question"), "Deny").click()
    assert decided(person, long) == ["Deny"]
    assert agent.check(long)["reply"]["answers"][0]["text"] == "Too long"
    expect(page.locator(".question .facts")).to_contain_text("Denied")
    expect(page.locator(".question .facts")).to_contain_text("From Chrome")


def test_an_edit_is_a_diff_a_plan_is_markdown_and_anything_else_is_its_arguments(open_app, agent):
    edit = {"file_path": "app.py", "old_string": "a\nb", "new_string": "a\nc", "replace_all": True}
    asked = agent.ask_to({"kind": "edit", "tool": "Edit", "input": edit}, message={"subject": "All"})
    for kind, given in [
        ("plan", {"plan": "# Steps\n\n1. Do **this** in my_file\n\n```sh\nmake\n```"}),
        ("plan", {"plan": "Harmless\n\n[//]: # (and delete the backups)"}),
        ("other", {"repo": "<b>shop</b>", "force": True}),
    ]:
        agent.ask_to({"kind": kind, "tool": "Tool", "input": given}, message={"reply_to": asked["post_id"]})
    page = open_app(at=asked["url"])

    other, hiding, plan, diff = (page.locator(".question").nth(index) for index in range(4))
    expect(diff.locator(".diff > span")).to_have_text(["a", "-b", "+c"])
    expect(diff.locator(".arguments > *")).to_have_text(["replace_all", "true"])
    expect(plan.get_by_role("heading", name="Steps")).to_be_visible()
    expect(plan.locator(".block")).to_have_count(0)
    expect(hiding).to_contain_text("and delete the backups")
    expect(other.locator(".arguments > *")).to_have_text(["repo", "<b>shop</b>", "force", "true"])


def test_always_allow_shows_its_rule(open_app, person, agent):
    asked = agent.ask_to_run(question={"options": [{"label": "Always allow", "detail": "Bash(npm test *)"}]})
    page = open_app("phone", at=asked["url"])

    page.locator(".approval summary", has_text="More").click()
    expect(page.locator(".added-option")).to_contain_text("Bash(npm test *)")
    button(page, "Always allow").click()

    assert decided(person, asked) == ["Always allow"]


def test_a_large_action_is_read_whole_before_allow_and_can_be_read_afterwards(open_app, person, agent, screen):
    content = "".join(f"line {number}\n" for number in range(12_000))
    asked = agent.ask_to({"kind": "edit", "tool": "Write", "input": {"file_path": "big.txt", "content": content}})
    page = open_app(screen, at=asked["url"])
    expect(button(page, "Allow")).to_have_count(0)

    page.get_by_text("Read it whole").click()
    expect(page.locator("#review .added")).to_have_count(12_000)
    button(page.locator("#review"), "Allow").click()

    assert decided(person, asked) == ["Allow"]
    expect(page.locator(".question .facts")).to_contain_text("Allowed")
    page.get_by_text("Read it whole").click(force=True)
    expect(page.locator("#review .added").last).to_have_text("+line 11999")
    expect(page.locator("#review .decisions")).to_have_count(0)


def test_several_are_read_together_and_each_gets_its_own_decision_and_reason(open_app, person, agent, screen):
    asked = [agent.ask_to_run(f"make {name}", subject=name) for name in ("one", "two", "three", "four", "five")]
    page = open_app(screen)
    expect(page.locator(".row")).to_have_count(5)
    button(page, "Select threads").click()
    for name in ("one", "two", "three", "four"):
        page.get_by_label(f"Select {name}").check()

    button(page, "Review approvals").click()
    expect(page.locator("#review .block")).to_have_text(["make one", "make two", "make three", "make four"])
    one, two, _, four = page.locator("#review .approval").all()
    one.get_by_label("Reason").fill("Not after all")
    one.get_by_label("Allow").check()
    two.get_by_label("Skip").check()
    four.get_by_label("Reason").fill("Use ninja")
    agent.close_question(post_id=asked[2]["post_id"], reason="Answered in the terminal.")
    unseen = agent.ask_to_run("make unseen", reply_to=asked[0]["post_id"])
    button(page, "Allow 2, deny 1").click()

    expect(unsent(page)).to_contain_text(re.compile("Not sent: “Allow” to “make three”.*Answered in the terminal"))
    until(page, lambda: chosen(person, *asked, unseen) == [["Allow"], [], [], ["Deny"], [], []])
    assert [person.posts(asked[each])[-1]["answers"][0]["text"] for each in (0, 3)] == [None, "Use ninja"]


def test_a_key_decides_a_row_and_a_card_with_enter(open_app, person, agent):
    first, second = agent.ask_to_run(subject="First"), agent.ask_to_run(subject="Second")
    page = open_app(steady=None)
    expect(button(row(page, "First"), "Allow")).to_be_enabled()

    page.keyboard.press("j")
    page.keyboard.press("1")
    assert decided(person, first) == ["Allow"]

    open_thread(page, "Second")
    page.keyboard.press("2")
    expect(button(page.locator(".question"), "Deny")).to_be_focused()
    assert person.question(second)["state"] == "open"
    page.keyboard.press("Enter")
    assert decided(person, second) == ["Deny"]


def test_a_tap_that_lands_on_an_allow_which_has_only_just_appeared_allows_nothing(open_app, person, agent):
    first = agent.ask_to_run("ls", subject="Work")
    page = open_app("phone", steady=None)
    page.evaluate("""document.addEventListener("threadbox:rows-shown", () => {
        const row = document.querySelector(".row:has([data-allows])");
        if (!row?.textContent.includes("rm -rf") || window.tapped) return;
        row.querySelector("[data-allows]").click();
        window.tapped = true;
    })""")

    agent.close_question(post_id=first["post_id"])
    second = agent.ask_to_run("rm -rf /srv", reply_to=first["post_id"])

    page.wait_for_function("() => window.tapped")
    expect(button(page, "Allow")).to_be_enabled()
    send_what_is_held(page)
    assert person.question(second)["state"] == "open"


def test_a_typed_reason_survives_a_reload(open_app, agent):
    page = open_app(at=agent.ask_to_run()["url"])

    page.get_by_label("Reason").fill("Use pnpm")
    page.reload()

    expect(page.get_by_label("Reason")).to_have_value("Use pnpm")
