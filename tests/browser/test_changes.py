"""The Changes view, with an agent that plays the worker."""

import pytest
from playwright.sync_api import expect

from tests.support.actor import eventually
from tests.support.browser import button, comment_on, post, reply_box, row, tap
from tests.support.changes import report, with_changes


def diff_of(path, lines, word="new"):
    added = "".join(f"+{word} {number}\n" for number in range(lines))
    return f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n@@ -0,0 +1,{lines} @@\n{added}"


def opened(open_app, thread, screen="phone"):
    page = open_app(screen, at=thread["url"])
    tap(page, page.locator(".changes-bar"))
    return page, page.locator("#changes")


def asked_of(agent):
    [offer] = eventually(lambda: agent.list_work()["items"])
    return agent.hold_errand(errand_id=offer["errand"]["errand_id"])


def test_from_the_row_to_the_merge_and_closing(open_app, person, agent, screen):
    thread = with_changes(person, agent)
    page = open_app(screen)
    expect(row(page, "Offer free shipping")).to_contain_text("Ready to review, 1 file, +2 −1")
    tap(page, page.get_by_role("link", name="Offer free shipping"))
    tap(page, page.locator(".changes-bar"))

    tap(page, button(page, "Merge…"))
    page.get_by_label("Commit message").fill("Ship for free")
    tap(page, button(page, "Merge into main"))
    expect(page.locator("#changes-actions")).to_contain_text("The worker on laptop is not there")
    held = asked_of(agent)
    expect(page.locator("#changes-actions")).to_contain_text("Merging…")
    report(agent, thread, state="landed")
    agent.finish_errand(errand_id=held["errand"]["errand_id"], body="Merged into `main`.")
    expect(page.locator("#changes-state")).to_contain_text("Merged into main.")
    tap(page, button(page.locator("#changes"), "Close the thread"))

    eventually(lambda: person.thread(thread)["status"] == "closed")
    expect(page.locator(".thread")).to_have_count(0)
    assert (held["message"], held["errand"]["kind"], held["errand"]["revision"]) == ("Ship for free", "merge", "1-abc")


@pytest.mark.parametrize(("checked", "badge"), [("1-abc", "Checks passed"), ("0-old", "Ready to review")])
def test_the_bar_speaks_only_of_a_check_of_these_changes(open_app, person, agent, checked, badge):
    thread = with_changes(person, agent, check={"revision": checked, "command": "make test", "passed": True})

    expect(open_app(at=thread["url"]).locator(".changes-bar .badge")).to_have_text([badge])


def test_newer_changes_are_never_swapped_in_under_a_button_and_reading_is_remembered(open_app, person, agent):
    def listed(*versions):
        return [{"path": path, "version": each} for path, each in zip(["a.py", "b.py", "c.py"], versions, strict=True)]

    whole = diff_of("a.py", 3) + diff_of("b.py", 3) + diff_of("c.py", 200)
    thread = with_changes(person, agent, diff=whole, files=listed("1", "1", "1"), file_count=3)
    page, view = opened(open_app, thread)
    for path in ("a.py", "b.py"):
        view.locator(f'[data-path="{path}"]').get_by_label("Viewed").check()
    with page.expect_request("**/changes/state"):
        view.get_by_text("+new 150", exact=True).scroll_into_view_if_needed()
        report(agent, thread, whole.replace("+new 1\n", "+newer\n", 1), revision="2-def", files=listed("2", "1", "1"))

    expect(button(view, "Merge…")).to_be_hidden()
    expect(view.get_by_text("+newer")).to_have_count(0)
    tap(page, button(view, "Show the newer changes"))

    expect(view.locator('[data-path="a.py"]').get_by_text("Changed since you viewed it")).to_be_visible()
    expect(view.locator('[data-path="b.py"] .diff')).to_be_hidden()
    expect(view.get_by_text("+new 150", exact=True)).to_be_in_viewport()
    expect(button(view, "Merge…")).to_be_visible()


def test_back_closes_it_and_nothing_else(open_app, person, agent):
    with_changes(person, agent)
    page = open_app("phone")
    tap(page, page.get_by_role("link", name="Offer free shipping"))
    reply_box(page).fill("Half a th")
    page.locator(".thread").evaluate("it => it.dataset.same = 'yes'")

    for leave in (page.go_back, lambda: tap(page, button(page.locator("#changes > header"), "Close"))):
        # Two quick taps would count as one double tap.
        page.locator(".changes-bar").click()
        expect(button(page, "Merge…")).to_be_visible()
        leave()
        expect(page.locator("#changes")).to_have_count(0)
        page.wait_for_function("() => !history.state?.changes")
        expect(page.locator("[data-same] .reply textarea")).to_have_value("Half a th")

    page.go_back()
    expect(page.locator(".thread")).to_have_count(0)


def test_one_line_beside_a_long_lock_file_can_be_commented_on_and_the_rest_opens_on_demand(open_app, person, agent):
    whole = diff_of("package-lock.json", 21_000, "v") + diff_of("shop.py", 1) + diff_of("uv.lock", 2, "pinned")
    thread = with_changes(person, agent, diff=whole, file_count=3)
    page, view = opened(open_app, thread)
    expect(view.locator("summary.diff-name").first).to_contain_text("package-lock.json+21000−0")
    expect(view.locator(".added")).to_have_count(1)

    tap(page, view.get_by_text("uv.lock"))
    expect(view.get_by_text("+pinned 1")).to_be_visible()
    comment_on(page, view.get_by_text("+new 0"), "Why?")
    tap(page, button(page, "Back to my reply, with 1 comment"))
    tap(page, button(page, "Send 1 comment"))

    [comment] = eventually(lambda: person.posts(thread)[-1]["comments"])
    assert (comment["path"], comment["line"], comment["quote"]) == ("shop.py", 1, "+new 0")


@pytest.mark.parametrize("trouble", ["conflict", "failed checks"])
def test_trouble_goes_to_the_agent_in_one_tap_and_the_draft_stays(open_app, person, agent, trouble):
    check = {"revision": "1-abc", "command": "pytest", "passed": False, "output": "E <b>1 != 2</b>"}
    thread = with_changes(person, agent, check=check if trouble == "failed checks" else None)
    person.save_draft(thread_id=thread["thread_id"], body="Also")
    if trouble == "conflict":
        person.land_changes(thread_id=thread["thread_id"], revision="1-abc")
        errand_id = asked_of(agent)["errand"]["errand_id"]
        agent.finish_errand(errand_id=errand_id, failed=True, body="Not merged.", conflicts=["basket.py"])
    page, view = opened(open_app, thread)

    tap(page, button(view, "Have the agent resolve them" if trouble == "conflict" else "Send to the agent"))

    [given] = eventually(agent.claim)["inputs"]
    assert "basket.py" in given["body"] if trouble == "conflict" else given["comments"][0]["quote"] == check["output"]
    expect(view).to_have_count(0)
    expect(reply_box(page)).to_have_value("Also")


def test_a_whole_file_is_fetched_and_a_waiting_errand_is_cancelled(open_app, person, agent):
    thread = with_changes(person, agent, can_undo=True)
    page, view = opened(open_app, thread, "desk")

    button(view, "Whole file").click()
    held, file_id = asked_of(agent), agent.create_upload(name="basket.py", text="import money\n")["file_id"]
    agent.finish_errand(errand_id=held["errand"]["errand_id"], file_id=file_id)
    expect(page.locator("#attachment")).to_contain_text("import money")
    page.keyboard.press("Escape")
    button(view, "More").click(), button(view, "Undo the last round").click()
    expect(view).to_contain_text("Undoing waits")
    button(view, "Cancel").click()

    expect(page.locator("#changes-state")).to_contain_text("It was cancelled.")
    assert (held["path"], agent.list_work()["items"]) == ("basket.py", [])


def test_the_composer_offers_a_workers_branches(open_app, person, agent):
    agent.announce_worker(worker="w", projects=["shop", "blog"], branches={"shop": ["main", "next"]})
    page = open_app("phone")
    tap(page, button(page, "New thread"))
    page.get_by_role("textbox", name="Message").fill("Paint it")
    expect(page.get_by_label("Start from the branch")).to_be_hidden()

    tap(page, button(page.get_by_label("Projects with a worker online"), "shop"))
    page.get_by_label("Start from the branch").select_option(label="next")
    tap(page, button(page.locator("#composer"), "Send"))

    expect(post(page, "Paint it")).to_be_visible()
    assert agent.claim()["thread"]["base_branch"] == "next"


def test_a_mailed_patch_counts_only_its_hunks(open_app, agent):
    message = f"From {'a' * 40} Mon Sep 17 00:00:00 2001\nSubject: [PATCH] Tidy\n\n- one\n- two\n---\n a | 2 +-\n\n"
    patch = f"{message}diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-old\n+new\n-- \n2.39.5\n"
    file_id = agent.create_upload(name="0001-tidy.patch", text=patch * 2)["file_id"]
    page = open_app(at=agent.send_message(body="A patch", attachment_ids=[file_id])["url"])

    page.get_by_role("link", name="0001-tidy.patch").click()

    expect(page.locator(".attachment-facts > span")).to_have_text("2 files +2 −2")
    expect(page.locator("#attachment")).to_contain_text("- two")
