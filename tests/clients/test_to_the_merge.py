"""From a phone, with no terminal: ask, run the checks, comment, undo a round, and land."""

import json

import pytest
from playwright.sync_api import expect

from tests.clients.test_worker import CLAUDE, CODEX
from tests.fakes import gh
from tests.support.actor import eventually
from tests.support.browser import button, comment_on, tap
from tests.support.project import Project

SETTINGS = """
setup = "mkdir packages && touch packages/tester"
check = "test -e packages/tester && . ./.env && grep $WANTED basket.py"
"""


@pytest.mark.parametrize("client", [CLAUDE, CODEX], ids=lambda client: client.name)
def test_a_day_ends_with_a_merge_and_a_pull_request(desk, model, client, open_app):
    files = {".gitignore": ".env\npackages/\n", ".worktreeinclude": ".env\n", ".threadbox.toml": SETTINGS}
    shop, pull_requests = Project(desk, **files, **{"basket.py": "FREE_FROM = 0\n"}), gh.install(desk)
    remote, page = shop.with_remote(), open_app("phone")
    shop.sh("echo WANTED=75 > .env")
    client.work(desk, "--worktree")
    # First, since a client shows its model the latest commits, and one will be named after the other task.
    model.script("Add a banner", client.run("echo Free > banner.txt"), "There is a banner.")
    first = model.script(
        "Offer free shipping",
        client.run("sed -i s/0/50/ basket.py"),
        "It is free from 50.",
        client.run("sed -i s/50/75/ basket.py"),
        "It is free from 75.",
        client.run("rm a.txt"),
        "I threw the zebra out.",
    )
    view = page.locator("#changes")

    def ask(words):
        tap(page, button(page, "New thread"))
        page.get_by_role("textbox", name="Message").fill(words)
        tap(page, button(page.get_by_label("Projects with a worker online"), "shop"))
        tap(page, button(page.locator("#composer"), "Send"))

    def allow(words):
        tap(page, button(page.locator(".approval.open", has_text=words), "Allow"))

    def review(after):
        expect(page.locator(".post", has_text=after).first).to_be_visible(timeout=60_000)
        tap(page, page.locator(".changes-bar"))

    ask(first.task), allow("mkdir packages"), allow("s/0/50/"), review("It is free from 50.")
    tap(page, button(view, "Run checks")), tap(page, button(view, "Go to the request")), allow("grep $WANTED")
    review("The checks failed."), tap(page, button(view, "Send to the agent"))
    allow("s/50/75/"), review("It is free from 75.")
    comment_on(page, view.locator(".added"), "Tidy up too")
    tap(page, button(page, "Back to my reply, with 1 comment")), tap(page, button(page, "Send 1 comment"))
    allow("rm a.txt"), review("I threw the zebra out.")
    expect(view.locator(".diff-file")).to_have_count(2)

    tap(page, button(view, "More")), tap(page, button(view, "Undo the last round"))
    expect(view.locator(".diff-file")).to_have_count(1)
    tap(page, button(view, "Run checks"))
    expect(view).to_contain_text("Checks passed")
    tap(page, button(view, "Merge…")), tap(page, button(page, "Merge into main"))
    tap(page, button(view, "Close the thread"))
    assert (shop.subjects(), shop.sh("cat basket.py; ls")) == (
        [first.task, "Begin"],
        "FREE_FROM = 75\na.txt\nbasket.py\n",
    )

    ask("Add a banner"), allow("echo Free"), review("There is a banner.")
    tap(page, button(view, "Merge…")), tap(page, button(page, "Open a pull request"))
    expect(view.get_by_role("link", name="See the pull request")).to_be_visible()
    [branch] = json.loads(pull_requests.read_text())
    assert shop.subjects(branch, "--git-dir", remote) == ["Add a banner", "Begin"]

    # The conversation has been rewound: it has the first two rounds, and nothing of the third.
    [thread] = [each for each in desk.person.every("list_topics") if each["title"] == first.task]
    desk.person.reply(thread, "What have you done?")
    eventually(lambda: "What have you done?" in first.heard, 60)
    assert ["from 75." in first.heard, "zebra" in first.heard, "Tidy up" in first.heard] == [True, False, False]
