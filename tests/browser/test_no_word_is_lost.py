"""Typed words and chosen files are kept until they are sent or discarded."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    NOTES,
    another_tab,
    bodies,
    button,
    from_menu,
    holding,
    open_thread,
    reply_box,
    tap,
    until,
)


def saved(person, sent):
    return person.get_draft(thread_id=sent["thread_id"])["draft"] or {"body": "", "answers": []}


@pytest.mark.parametrize(("choice", "kept"), [("Keep both", "Phone words\n\nDesk words"), ("Use that", "Phone words")])
def test_an_open_tab_does_not_overwrite_a_newer_draft_and_the_person_chooses(open_app, person, agent, choice, kept):
    sent = agent.send_message(body="Hello")
    desk, phone = open_app(at=sent["url"]), open_app("phone", at=sent["url"])
    with desk.expect_response("**/draft"):
        reply_box(desk).focus()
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
    expect(reply_box(page)).to_have_value("A long thought")
    # Saved again, once the page has heard that the post emptied the server's copy.
    reply_box(page).press("End")
    page.keyboard.type("!")
    until(page, lambda: saved(person, sent)["body"] == "A long thought!")


def test_a_reason_that_was_sent_does_not_come_back(open_app, person, agent):
    asked = agent.ask_to_run()
    page = open_app(at=asked["url"])
    page.get_by_label("Reason").fill("Use pnpm")

    button(page.locator(".question"), "Deny").click()

    expect(page.locator(".answer")).to_contain_text("Use pnpm")
    until(page, lambda: not saved(person, asked)["answers"])
    expect(reply_box(page)).to_have_value("")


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


def write_a_new_thread(page):
    button(page, "New thread").click()
    return page.get_by_role("textbox", name="Message")


def write_an_edit(page):
    from_menu(page, "Mine", "Edit")
    return page.get_by_role("textbox", name="Text")


WRITINGS = pytest.mark.parametrize("begin", [write_a_new_thread, write_an_edit, reply_box])


@WRITINGS
def test_words_outlast_their_tab_when_another_tab_writes_its_own(open_app, person, begin):
    first = open_app(at=person.create_topic(body="Mine", title="A topic")["post"]["url"])
    second = another_tab(first)
    box = begin(second)
    begin(first).fill("In the first tab")
    expect(box).to_have_value("In the first tab")

    box.fill("Quite different")
    first.close()

    second.reload()
    box = begin(second)
    button(second, "Keep both").click()
    expect(box).to_have_value("In the first tab\n\nQuite different")


@WRITINGS
def test_what_one_tab_has_sent_is_no_draft_in_another(open_app, person, begin):
    first = open_app(at=person.create_topic(body="Mine", title="A topic")["post"]["url"])
    begin(first).fill("Mine, once more")
    second = another_tab(first)
    box = begin(second)
    expect(box).to_have_value("Mine, once more")

    first.keyboard.press("Control+Enter")

    expect(first.locator(".post:not(.pending)").first).to_contain_text("Mine, once more")
    expect(box).to_have_value("Mine, once more" if begin is write_an_edit else "")
    if begin is write_an_edit:
        button(second, "Save").click()
        expect(box).to_have_count(0)
        assert len(person.every("list_revisions", post_id=second.locator(".post").get_attribute("data-post"))) == 2


def test_saving_an_unchanged_post_adds_no_revision(open_app, person):
    post = person.create_topic(body="Mine\r\n\r\nin two parts", title="A topic")["post"]
    page = open_app(at=post["url"])
    box = write_an_edit(page)
    box.press("x"), box.press("Backspace")

    button(page, "Save").click()

    expect(box).to_have_count(0)
    assert len(person.every("list_revisions", post_id=post["post_id"])) == 1


def test_letters_typed_while_a_subthread_loads_begin_its_reply(open_app, person, agent):
    sent = agent.send_message(body="Hello")
    page = open_app(at=sent["url"])
    from_menu(page, "Hello", "Start subthread")
    held = holding(page, "**/app/fragments/threads/aside*")

    page.keyboard.type("Aside\n")
    until(page, lambda: held)
    page.keyboard.type("use these")
    held[0].continue_()

    expect(reply_box(page)).to_have_value("use these")
    assert (person.thread(sent)["status"], bodies(person, sent)) == ("idle", ["Hello"])


@pytest.mark.parametrize("where", ["here", "on another device"])
def test_signing_out_removes_what_the_browser_kept(open_app, person, agent, where):
    sent = agent.send_message(body="Hello")
    page = open_app(at=sent["url"])
    holding(page, "**/objects/**")
    reply_box(page).fill("A secret")
    page.get_by_label("Files", exact=True).set_input_files(NOTES)
    write_a_new_thread(page).fill("Another secret")
    page.goto(f"{person.place.url}/app/settings")

    if where == "here":
        page.on("dialog", lambda dialog: dialog.accept())
        page.locator("li", has_text="This browser").get_by_role("button", name="Sign out").click()
    else:
        [token] = [each for each in person.every("list_tokens") if each["label"].startswith("Chrome")]
        # An open page would load itself again, and cut the test's own load short.
        page.goto("about:blank")
        person.revoke_token(token_id=token["token_id"])
        page.goto(f"{person.place.url}/app/settings")

    expect(page.get_by_role("heading", name="Sign in to Threadbox")).to_be_visible()
    assert "secret" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    until(page, lambda: not page.evaluate("indexedDB.databases()"))
