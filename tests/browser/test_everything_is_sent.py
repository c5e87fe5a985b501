"""What the app has accepted arrives once, or is shown as not sent."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.actor import eventually
from tests.support.browser import (
    LONG_UNDO,
    NOTES,
    another_tab,
    bodies,
    button,
    card,
    chosen,
    comment_on,
    holding,
    lose_answers,
    outcome,
    refuse,
    reply_box,
    row,
    tap,
    unsent,
    until,
)
from tests.support.server import Server

AN_HOUR_LATER = "() => { const now = Date.now; Date.now = () => now() + 3600_000; }"


def cut_off(page):
    page.context.route("**/posts", lambda route: route.abort())


def with_service_worker(page):
    page.evaluate("navigator.serviceWorker.ready")
    page.reload()
    assert page.evaluate("Boolean(navigator.serviceWorker.controller)")
    return page


def test_an_answer_is_held_for_four_seconds_and_then_goes(open_app, person, agent):
    asked = agent.ask()
    page = open_app(undo=None)

    tapped_at = button(page, "Yes").evaluate("it => (it.click(), Date.now())")

    [answer] = until(page, lambda: person.posts(asked)[1:])
    assert page.evaluate("(at) => Date.parse(at)", answer["created_at"]) - tapped_at >= 4000


@pytest.mark.parametrize("leaving", ["opens Settings", "closes the tab"])
def test_leaving_with_the_service_worker_active_sends_what_is_held(open_app, person, agent, leaving):
    asked = [agent.ask(f"Question {number}?") for number in range(5)]
    page = with_service_worker(open_app(undo=LONG_UNDO, service_workers="allow"))

    for number, each in enumerate(asked):
        tab = another_tab(page) if leaving == "closes the tab" else page
        page.goto("about:blank" if tab is not page else f"{person.place.url}/app")
        button(row(tab, f"Question {number}?"), "Yes").click()
        tab.get_by_role("link", name="Settings").click() if tab is page else tab.close()
        until(page, lambda each=each: chosen(person, each) == [["Yes"]])
        page.goto(f"{person.place.url}/app")


def test_an_answer_given_while_the_server_is_away_is_marked_and_sent_by_another_page(open_app, tmp_path):
    with Server(tmp_path / "own") as server:
        asked = server.person.new_agent("Ada").ask("Ship it?")
        page = with_service_worker(open_app("phone", link=server.link, service_workers="allow"))
        server.kill()
        # This bar moves the rows, and a tap on a button that has just moved is ignored.
        expect(page.locator("#offline")).to_be_visible()

        tap(page, button(page, "Yes"))

        expect(unsent(page)).to_contain_text("Not sent yet: “Yes” to “Ship it?”")
        expect(row(page, "Ship it?")).to_contain_text("Not sent yet")
        page.get_by_role("link", name="Settings").click()
        expect(page.get_by_role("heading", name="Threadbox cannot be reached")).to_be_visible()
        server.start()
        until(page, lambda: chosen(server.person, asked) == [["Yes"]])


def test_dismiss_can_be_undone(open_app, person, agent):
    asked = agent.ask("Ship it?")
    page = open_app("phone", at=asked["url"], undo=LONG_UNDO)
    tap(page, button(page, "Dismiss"))
    tap(page, page.get_by_role("button", name="Undo"))
    expect(outcome(page)).to_contain_text("Undone: Dismissing “Ship it?”")
    assert person.question(asked)["state"] == "open"

    tap(page, button(page, "Dismiss"))
    page.close()

    eventually(lambda: person.question(asked)["state"] == "dismissed")


def test_a_refusal_is_named_on_every_page_and_its_words_come_back(open_app, person, agent):
    asked = agent.ask_to_run("make clean")
    # A request that outlives its page would get past the test's refusal.
    dying = "addEventListener('pagehide', () => { window.fetch = () => new Promise(() => {}) })"
    page = open_app(at=asked["url"], undo=LONG_UNDO, script=dying)
    refuse(page.context, "**/posts")
    page.get_by_label("Reason").fill("Not the cache")
    button(page.locator(".posts"), "Deny").click()

    page.get_by_role("link", name="Settings").click()

    expect(unsent(page)).to_contain_text("Not sent: “Deny” to “make clean”. Not today.")
    unsent(page).get_by_role("link", name="Open").click()
    expect(card(page, "May I?")).to_contain_text("Not sent")
    expect(page.get_by_label("Reason")).to_have_value("Not the cache")
    page.context.unroute("**/posts")
    button(page.locator(".posts"), "Deny").click()
    expect(unsent(page)).to_have_count(0)


@pytest.mark.parametrize("arrived", [False, True])
def test_an_allow_that_has_waited_asks_again_unless_it_had_arrived(open_app, person, agent, arrived):
    asked, plain = agent.ask_to_run("make clean", subject="Clean"), agent.ask("Ship it?")
    page = open_app()
    lose_answers(page.context, "**/posts") if arrived else cut_off(page)
    button(page, "Allow").click(), button(page, "Yes").click()
    expect(unsent(page)).to_have_count(2)

    page.evaluate(AN_HOUR_LATER)
    with page.expect_request(f"**/api/posts/{asked['post_id']}"):
        pass
    page.context.unroute("**/posts")

    expect(unsent(page)).to_have_text([] if arrived else [re.compile("“make clean”. It waited for more than a minute")])
    assert chosen(person, asked, plain) == [["Allow"] if arrived else [], ["Yes"]]
    if not arrived:
        button(page, "Allow").click()
        until(page, lambda: chosen(person, asked) == [["Allow"]])


def test_replies_whose_answers_are_lost_arrive_once_and_in_order_from_another_tab(open_app, person, agent):
    sent = agent.send_message(body="Hello")
    page = open_app(at=sent["url"])
    lose_answers(page, "**/posts")
    for words in ("First", "Second"):
        reply_box(page).fill(words)
        button(page, "Send").click()
    expect(page.locator(".post.pending")).to_contain_text(["Not sent yet", "Not sent yet"])

    tab = another_tab(page)
    page.close()

    until(tab, lambda: len(person.posts(sent)) >= 3)
    expect(tab.locator(".post.pending")).to_have_count(0)
    assert bodies(person, sent) == ["Hello", "First", "Second"]
    expect(reply_box(tab)).to_have_value("")


def test_a_denial_by_comments_outlasts_a_lost_answer_and_has_the_reply_as_its_reason(open_app, person, agent):
    asked = agent.ask_to({"kind": "plan", "tool": "Plan", "input": {"plan": "1. Sand\n2. Paint"}})
    page = open_app(at=asked["url"])
    comment_on(page, page.locator(".posts").get_by_text("Sand", exact=True), "Gently")
    reply_box(page).fill("And hurry")
    lose_answers(page, "**/posts")

    button(page, "Deny with 1 comment").click()
    expect(unsent(page)).to_have_count(1)
    page.unroute("**/posts")

    expect(unsent(page)).to_have_count(0)
    [reply] = person.posts(asked)[1:]
    said = (reply["answers"][0]["choices"], reply["answers"][0]["text"], reply["comments"][0]["text"])
    assert said == (["Deny"], "And hurry", "Gently")


def test_a_reply_that_cannot_be_sent_holds_up_a_close_and_can_be_taken_back(open_app, person, agent):
    sent = agent.send_message(body="Hello")
    page = open_app(at=sent["url"])
    cut_off(page)
    reply_box(page).fill("Friday")
    button(page, "Send").click()

    button(page.locator(".thread"), "Close").click()
    expect(outcome(page)).to_contain_text("Not closed “Hello”: what you wrote there has not arrived yet.")
    button(page, "Take back").click()
    page.context.unroute("**/posts")

    page.goto(sent["url"])
    expect(reply_box(page)).to_have_value("Friday")
    reply_box(page).fill("Monday")
    button(page, "Send").click()
    until(page, lambda: bodies(person, sent) == ["Hello", "Monday"])


def test_a_reply_sent_during_its_upload_is_finished_by_the_next_page(open_app, person, agent):
    sent = agent.send_message(body="Hello")
    page = open_app(at=sent["url"])
    held = holding(page, "**/objects/**")
    page.get_by_label("Files", exact=True).set_input_files(NOTES)
    until(page, lambda: held)
    button(page, "Send").click()

    page.get_by_role("link", name="Settings").click()
    page.unroute("**/objects/**")

    [reply] = until(page, lambda: person.posts(sent)[1:])
    assert [agent.get_file(file_id=each["file_id"])["text"] for each in reply["attachments"]] == ["Some notes"]


@pytest.mark.parametrize("then", ["closes the thread", "replies"])
def test_a_held_answer_goes_before_what_the_person_does_next(open_app, person, agent, then):
    asked = agent.ask_to_run()
    page = open_app(at=asked["url"], undo=LONG_UNDO)
    page.get_by_label("Reason").fill("Use pnpm")
    button(page.locator(".question"), "Deny").click()

    if then == "replies":
        reply_box(page).fill("Thanks")
    page.keyboard.press("Control+Enter" if then == "replies" else "e")

    until(page, lambda: len(person.posts(asked)) == 3 or person.thread(asked)["status"] == "closed")
    said = [post["body"] or post["answers"][0]["text"] for post in person.posts(asked)[1:]]
    assert said == (["Use pnpm", "Thanks"] if then == "replies" else ["Use pnpm"])


def test_taking_back_a_reply_during_its_upload_stops_it_and_returns_even_a_short_word(open_app, person, agent):
    sent = agent.send_message(body="Hello")
    page = open_app(at=sent["url"])
    held = holding(page, "**/objects/**")
    page.get_by_label("Files", exact=True).set_input_files(NOTES)
    until(page, lambda: held)
    reply_box(page).fill("No")
    button(page, "Send").click()
    expect(reply_box(page)).to_have_value("")
    reply_box(page).fill("Nothing else")

    button(page, "Take back").click()
    held[0].continue_()

    expect(reply_box(page)).to_have_value("No\n\nNothing else")
    button(page, "Send").click()
    until(page, lambda: "No\n\nNothing else" in bodies(person, sent))
    assert len(person.posts(sent)) == 2


def test_what_the_browser_has_no_room_to_store_says_that_it_needs_its_page(open_app, person, agent):
    asked = agent.ask("Ship it?")
    page = open_app(script="Storage.prototype.setItem = () => { throw new DOMException('Full', 'QuotaExceededError') }")
    cut_off(page)

    button(row(page, "Ship it?"), "Yes").click()

    expect(unsent(page)).to_contain_text("Keep this page open")
    page.context.unroute("**/posts")
    until(page, lambda: chosen(person, asked) == [["Yes"]])
