"""Real Chromium, at the two sizes that the app is made for."""

import os
import re
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.actor import eventually

UNREAD = re.compile(r"\bunread\b")
UNSEEN = re.compile(r"\bunseen\b")
NOTES = {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"Some notes"}
LONG_UNDO = 600
"""Seconds. With it, a decision is held until the test undoes it or has it sent."""
SCREENS = {
    "desk": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True},
}


def launch(playwright, *, whole=False):
    """Uses $CHROMIUM, else one on PATH, else Playwright's own. With none, it fails.

    The headless shell takes half the processor time, but only the whole browser shows notifications.
    """
    names = [*([] if whole else ["chromium-headless-shell"]), "chromium", "chromium-browser", "google-chrome"]
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    return playwright.chromium.launch(executable_path=path, channel="chromium" if whole and not path else None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield launch(playwright)


def sign_in(page, link):
    page.goto(link)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("**/app")
    page.mouse.move(0, 0)


def row(page, title):
    return page.locator(".row", has=page.get_by_role("link", name=title, exact=True, include_hidden=True))


def titles(page):
    return page.locator(".row:visible .title")


def post(page, words):
    return page.locator(".post", has=page.get_by_text(words, exact=True))


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def reply_box(page):
    return page.get_by_role("textbox", name="Reply")


def outcome(page):
    return page.locator("#outcome")


def unsent(page):
    return page.get_by_role("complementary", name="Not sent").get_by_role("listitem")


def chosen(person, *asked):
    return [person.question(each)["chosen"] for each in asked]


def bodies(person, sent):
    return [each["body"] for each in person.posts(sent)]


def another_tab(page, at=None):
    tab = page.context.new_page()
    tab.goto(at or page.url)
    return tab


def open_thread(page, title):
    page.locator("#rows").get_by_role("link", name=title, exact=True).click()
    expect(page.locator("#thread-title")).to_have_text(title)


def from_menu(page, words, item):
    button(post(page, words), "Post menu").click()
    page.locator(":popover-open").get_by_text(item, exact=True).click()


def set_hidden(page, hidden):
    """Headless Chromium has no background tabs, so the page is told what a browser would tell it."""
    page.evaluate(
        """hidden => {
            Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def send_what_is_held(page):
    """As when a phone is locked. Returns once the server has answered all of it."""
    set_hidden(page, True)
    page.wait_for_function("() => !Object.keys(localStorage).some((key) => key.includes('/outbox/'))")
    set_hidden(page, False)


def refuse(page, pattern, message="Not today."):
    page.route(
        pattern, lambda route: route.fulfill(status=403, json={"error": {"code": "forbidden", "message": message}})
    )


def lose_answers(page, pattern):
    """Requests arrive, and their answers do not. Returns the list of their bodies."""
    sent = []

    def lose(route):
        sent.append(route.request.post_data_json)
        route.fetch()
        route.abort()

    page.route(pattern, lose)
    return sent


def card(page, prompt):
    return page.locator(".posts .question", has=page.get_by_text(prompt, exact=True))


def tap(page, locator):
    """By touch where there is a touch screen."""
    (locator.tap if page.evaluate("navigator.maxTouchPoints") else locator.click)()


def holding(page, pattern):
    """Requests wait in the returned list until the test lets them go."""
    held = []
    page.route(pattern, lambda route: held.append(route))
    return held


def until(page, check):
    """As `eventually`, while the page's routes and events go on being served."""
    return eventually(lambda: check() or page.wait_for_timeout(30))


def comment_on(page, target, words):
    """By tapping a line of a diff or a part of a plan. With no target, on what is picked or selected already."""
    if target:
        tap(page, target)
    tap(page, page.locator("#comment-button"))
    page.get_by_label("Your comment").fill(words)
    tap(page, button(page, "Add to my reply"))
