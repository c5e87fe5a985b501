"""Typed words and chosen files are kept until they are sent or discarded."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import button, from_menu, holding, lose_answers, open_thread, reply_box, row, tap, until

NOTES = {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"Some notes"}


def saved(person, sent):
    return person.get_draft(thread_id=sent["thread_id"])["draft"] or {"body": "", "answers": []}


def bodies(person, sent):
    return [each["body"] for each in person.posts(sent)]


@pytest.mark.parametrize(("choice", "kept"), [("Keep both", "Phone words\n\nDesk words"), ("Use that", "Phone words")])
def test_an_open_tab_does_not_overwrite_a_newer_draft_and_the_person_chooses(open_app, person, agent, choice, kept):
    sent = agent.send_message(body="Hello")
    desk, phone = open_app(at=sent["url"]), open_app("phone", at=sent["url"])
    reply_box(desk).focus()
    desk.wait_for_timeout(300)
    reply_box(phone).fill("Phone words")
    until(phone, lambda: saved(person, sent)["body"])

    desk.keyboard.type("Desk words")

    expect(desk.locator(".offer")).to_contain_text("Phone words")
    desk.reload()
    expect(reply_box(desk)).to_have_value("Desk words")
    assert saved(person, sent)["body"] == "Phone words"
    button(desk, choice).click()
    expect(reply_box(desk)).to_have_value(kept)
    until(desk, lambda: saved(person, sent)["body"] == kept)


@pytest.mark.parametrize("tab", ["open", "closed"])
def test_a_post_from_elsewhere_leaves_an_unrelated_draft(open_app, person, agent, screen, tab):
    sent = agent.send_message(body="Hello")
    page = open_app(screen, at=sent["url"])
    reply_box(page).fill("A long thought")
    until(page, lambda: saved(person, sent)["body"])
    if tab == "closed":
        page.close()

    person.reply(sent, "Something else")

    page = page if tab == "open" else open_app(screen, at=sent["url"])
    expect(page.locator(".post")).to_have_count(2)
    page.wait_for_timeout(700)
    expect(reply_box(page)).to_have_value("A long thought")


def test_a_row_answer_keeps_the_words_that_were_drafted_for_its_question(open_app, person, agent, screen):
    asked = agent.ask("Ship it?")
    answer = {"post_id": asked["post_id"], "text": "But only after lunch"}
    person.save_draft(thread_id=asked["thread_id"], body="A note", answers=[answer])
    page = open_app(screen)

    tap(page, button(row(page, "Ship it?"), "Yes"))
    until(page, lambda: person.question(asked)["chosen"])
    page.goto(asked["url"])

    expect(reply_box(page)).to_have_value("A note\n\nBut only after lunch")


def test_a_reason_that_was_sent_does_not_come_back(open_app, person, agent):
    asked = agent.ask_to_run()
    page = open_app(at=asked["url"])
    page.get_by_label("Reason").fill("Use pnpm")

    button(page.locator(".question"), "Deny").click()

    expect(page.locator(".answer")).to_contain_text("Use pnpm")
    until(page, lambda: not saved(person, asked)["answers"])
    expect(reply_box(page)).to_have_value("")


@pytest.mark.parametrize(
    ("arrived", "then", "posts"),
    [(True, "Send", ["Monday"]), (True, "Send as a new reply", ["Friday", "Monday"]), (False, None, ["Monday"])],
)
def test_words_corrected_after_a_send_without_an_answer_are_posted_once(open_app, person, agent, arrived, then, posts):
    sent = agent.send_message(body="Hello")
    page = open_app(at=sent["url"])
    lose_answers(page, "**/posts") if arrived else page.route("**/posts", lambda route: route.abort())
    reply_box(page).fill("Friday")
    button(page, "Send").click()
    expect(page.get_by_text("No answer. Your words are kept")).to_be_visible()
    page.unroute("**/posts")

    reply_box(page).fill("Monday")
    button(page, "Send").click()
    if then:
        expect(page.locator(".offer")).to_contain_text("Your earlier version did arrive")
        expect(reply_box(page)).to_have_value("Monday")
        button(page, then).click()

    until(page, lambda: bodies(person, sent)[1:] == posts)
    expect(reply_box(page)).to_have_value("")
    until(page, lambda: not saved(person, sent)["body"])


def test_a_new_thread_corrected_after_a_send_without_an_answer_is_one_thread(open_app, person, agent):
    page = open_app()
    page.keyboard.press("c")
    message = page.get_by_role("textbox", name="Message")
    lose_answers(page, "**/api/topics")
    message.fill("Friday")
    button(page, "Send").click()
    expect(page.get_by_text("Your words are kept")).to_be_visible()
    page.unroute("**/api/topics")

    message.fill("Monday")
    button(page, "Send").click()
    expect(page.locator(".offer")).to_contain_text("Your earlier version did arrive")
    button(page, "Send").click()

    expect(page.locator(".post")).to_contain_text("Monday")
    assert [bodies(person, each) for each in person.list_topics()["items"]] == [["Monday"]]


@pytest.mark.parametrize("leaving", ["Escape", "reload"])
def test_an_edit_outlasts_a_conflict_until_it_is_discarded(open_app, person, leaving):
    post = person.create_topic(body="Mine", title="A topic")["post"]
    page = open_app(at=post["url"])
    text = page.get_by_role("textbox", name="Text")
    from_menu(page, "Mine", "Edit")
    text.fill("Mine, at the desk")
    person.edit(post, "Mine, on the phone")
    button(page, "Save").click()
    expect(page.get_by_text("edited elsewhere")).to_be_visible()

    page.reload() if leaving == "reload" else page.keyboard.press(leaving)
    from_menu(page, "Mine, on the phone", "Edit")

    expect(text).to_have_value("Mine, at the desk")
    expect(page.get_by_text("edited elsewhere")).to_be_visible()
    button(page, "Discard").click()
    from_menu(page, "Mine, on the phone", "Edit")
    expect(text).to_have_value("Mine, on the phone")


@pytest.mark.parametrize("leaving", ["the thread", "the page"])
def test_leaving_during_an_upload_keeps_the_file(open_app, person, agent, screen, leaving):
    sent = agent.ask("Hello")
    page = open_app(screen)
    open_thread(page, "Hello")
    held = holding(page, "**/objects/**")
    page.get_by_label("Files", exact=True).set_input_files(NOTES)
    until(page, lambda: held)

    page.keyboard.press("Escape") if leaving == "the thread" else page.goto(f"{person.place.url}/app/settings")
    page.unroute("**/objects/**")
    open_thread(page, "Hello") if leaving == "the thread" else page.goto(sent["url"])

    expect(page.locator(".reply .chip")).to_have_text("notes.txt×")
    tap(page, button(page, "Send"))
    [reply] = until(page, lambda: person.posts(sent)[1:])
    assert [each["name"] for each in reply["attachments"]] == ["notes.txt"]
    page.reload()
    page.wait_for_timeout(300)
    expect(page.locator(".reply .chip")).to_have_count(0)


@pytest.mark.parametrize("when", ["before sending", "after sending"])
def test_a_reply_to_a_question_that_wants_words_is_offered_as_its_answer(open_app, person, agent, screen, when):
    asked = agent.ask("Which name?", options=[], stopped=True)
    page = open_app(screen, at=asked["url"])
    reply_box(page).fill("Threadbox")
    if when == "after sending":
        tap(page, button(page, "Send"))
        expect(page.locator(".offer")).to_contain_text("“Which name?” is still open")

    tap(page, button(page, "Send as the answer"))

    until(page, lambda: person.question(asked)["state"] == "answered")
    assert [each["text"] for each in person.posts(asked)[-1]["answers"]] == ["Threadbox"]
    expect(reply_box(page)).to_have_value("")


def test_a_reply_that_is_taken_up_again_during_its_upload_is_not_sent_without_the_new_words(open_app, person, agent):
    sent = agent.ask("Hello")
    page = open_app(at=sent["url"])
    held = holding(page, "**/objects/**")
    page.get_by_label("Files", exact=True).set_input_files(NOTES)
    reply_box(page).fill("First")
    button(page, "Send").click()
    page.keyboard.press("Escape")
    open_thread(page, "Hello")
    reply_box(page).fill("First, and more")

    until(page, lambda: len(held) == 2)
    for route in held:
        route.continue_()

    expect(page.locator("#outcome")).to_contain_text("not sent yet")
    button(page, "Send").click()
    [reply] = until(page, lambda: person.posts(sent)[1:])
    assert (reply["body"], len(reply["attachments"])) == ("First, and more", 1)


def test_words_typed_while_a_new_thread_is_on_its_way_begin_its_first_reply(open_app, person, agent):
    page = open_app()
    held = holding(page, "**/api/topics")
    page.keyboard.press("c")
    page.get_by_role("textbox", name="Message").fill("A task")

    page.keyboard.press("Control+Enter")
    until(page, lambda: held)
    page.keyboard.type("see also")
    held[0].continue_()

    expect(reply_box(page)).to_have_value("see also")


def test_a_message_after_an_abandoned_send_is_no_correction_of_it(open_app, person, agent):
    sent = agent.send_message(body="Hello")
    page = open_app(at=sent["url"])
    lose_answers(page, "**/posts")
    reply_box(page).fill("First")
    button(page, "Send").click()
    expect(page.get_by_text("No answer. Your words are kept")).to_be_visible()
    page.unroute("**/posts")

    reply_box(page).clear()
    reply_box(page).fill("Something else")
    button(page, "Send").click()

    until(page, lambda: bodies(person, sent) == ["Hello", "First", "Something else"])
