import re

import pytest
from playwright.sync_api import expect

from tests.support.actor import eventually
from tests.support.browser import UNREAD, button, open_thread, refuse, reply_box, row, titles, until


def test_opening_a_thread_is_a_look_and_new_posts_join_it(open_app, person, agent):
    sent = agent.send_message(body="News")
    page = open_app()
    expect(row(page, "News")).to_have_class(UNREAD)
    expect(page).to_have_title(re.compile(r"^\(1\)"))

    open_thread(page, "News")
    agent.reply(sent, "More news")

    expect(page.locator(".post").first).to_contain_text("More news")
    expect(row(page, "News")).not_to_have_class(UNREAD)
    expect(page).to_have_title(re.compile("^Inbox"))
    eventually(lambda: person.section(sent) == "quiet")


def test_close_and_undo(open_app, person, agent, screen):
    asked = agent.ask(subject="Tidy me")
    page = open_app(screen)
    open_thread(page, "Tidy me")

    page.locator(".thread").get_by_role("button", name="Close").click()
    expect(page.get_by_text("First steps")).to_be_visible()
    assert person.thread(asked)["status"] == "closed"
    page.get_by_role("button", name="Undo").click()

    expect(row(page, "Tidy me")).to_be_visible()


def test_undo_after_new_input_says_why_not(open_app, agent):
    sent = agent.send_message(body="Tidy me")
    page = open_app()
    expect(row(page, "Tidy me")).to_be_visible()
    page.keyboard.press("j")
    page.keyboard.press("e")
    expect(page.locator("#outcome")).to_contain_text("Closed")
    agent.reply(sent)

    page.keyboard.press("z")

    expect(page.locator("#outcome")).to_contain_text("Not undone “Tidy me”: it has changed since it was closed")


def test_triage_needs_no_mouse(open_app, person, agent):
    first, second = agent.ask(subject="First", stopped=True), agent.ask(subject="Second")
    page = open_app()
    expect(page.locator(".row")).to_have_count(2)

    for key in ("j", "2", "r"):
        page.keyboard.press(key)
    expect(reply_box(page)).to_be_focused()
    page.keyboard.type("jke")
    for key in ("Escape", "1", "Control+Enter"):
        page.keyboard.press(key)

    expect(page.locator(".post:not(.pending)")).to_have_count(2)
    replies = [until(page, lambda asked=asked: agent.check(asked)["reply"]) for asked in (first, second)]
    assert [(reply["body"], reply["answers"][0]["choices"]) for reply in replies] == [("", ["No"]), ("jke", ["Yes"])]


def test_rows_hold_still_under_the_pointer_and_a_notice_offers_the_new_ones(open_app, agent):
    agent.ask(subject="Old")
    page = open_app()
    row(page, "Old").hover()
    before = row(page, "Old").bounding_box()

    agent.ask(subject="Urgent", stopped=True)

    expect(page.get_by_role("button", name="1 new")).to_be_visible()
    assert row(page, "Old").bounding_box() == before
    page.get_by_role("button", name="1 new").click()
    expect(page.locator(".row .title")).to_have_text(["Urgent", "Old"])


def test_the_project_filter_shows_one_projects_rows(open_app, agent, screen):
    agent.ask(subject="Front", project="web")
    agent.ask(subject="Back", project="api")
    page = open_app(screen)
    expect(page.locator(".row")).to_have_count(2)

    if screen == "desk":
        page.get_by_role("navigation").get_by_role("link", name="api").click()
    else:
        page.get_by_label("Project").select_option(label="api (1)")

    expect(page.locator(".row .title")).to_have_text(["Back"])
    page.reload()
    expect(page.locator(".row .title")).to_have_text(["Back"])


def test_a_tab_that_was_offline_catches_up(open_app, agent):
    page = open_app()
    page.context.set_offline(True)
    expect(page.get_by_text("Offline")).to_be_visible()
    agent.ask(subject="Meanwhile")

    page.context.set_offline(False)

    expect(row(page, "Meanwhile")).to_be_visible()
    expect(page.get_by_text("Offline")).to_be_hidden()


def test_a_workers_answer_is_bold_until_it_is_opened(open_app, server, person, agent):
    page = open_app()
    with server.running("work", "--", "tr", "a-z", "A-Z", actor=agent):
        person.assign(agent, "shout this", title="A task")
        expect(row(page, "A task")).to_have_class(UNREAD)

    open_thread(page, "A task")

    expect(page.locator(".post").first).to_contain_text("SHOUT THIS")
    page.reload()
    expect(row(page, "A task")).not_to_have_class(UNREAD)


def test_a_double_click_answers_one_question_and_not_the_next_rows_too(open_app, person, agent):
    first, second = agent.ask(subject="One", stopped=True), agent.ask(subject="Two", stopped=True)
    page = open_app(undo=None, steady=None)
    row(page, "One").get_by_role("button", name="Yes").hover()

    page.mouse.down(), page.mouse.up()
    expect(page.locator("#outcome")).to_contain_text("Answering")
    page.mouse.down(click_count=2), page.mouse.up(click_count=2)

    button(row(page, "Two"), "No").click()
    assert [
        eventually(lambda sent=sent: agent.check(sent)["reply"])["answers"][0]["choices"] for sent in (first, second)
    ] == [["Yes"], ["No"]]


def test_the_sections_are_ranked_and_quiet_is_folded(open_app, person, agent, screen):
    person.mark_looked(thread_id=agent.send_message(body="Old news")["thread_id"])
    agent.send_message(body="News")
    person.answer(agent.ask(subject="Answered"), "Yes")
    for subject, how in [("Waits", {}), ("Holds", {"holds_up": ["A"]}), ("Stops", {"stopped": True})]:
        agent.ask(subject=subject, project="web", **how)
    page = open_app(screen)

    expect(titles(page)).to_have_text(["Stops", "Holds", "Waits", "Answered", "News"])
    expect(row(page, "Stops")).to_contain_text(re.compile(r"now.*Which\?.*web.*Ada", re.DOTALL))
    page.get_by_role("heading", name="Quiet").click()
    expect(row(page, "Old news")).to_be_visible()


def test_the_search_box_the_order_and_the_source_switches(open_app, person, agent, screen):
    for subject in ("Apples", "Pears"):
        agent.send_message(subject=subject, body="Fruit")
    person.assign(agent, title="Busy")
    agent.claim()
    page = open_app(screen)

    page.get_by_role("combobox", name="Order").select_option("oldest")
    expect(titles(page)).to_have_text(["Apples", "Pears", "Busy"])
    page.get_by_role("searchbox").fill(" pear")
    expect(titles(page)).to_have_text(["Pears"])
    page.get_by_role("searchbox").fill("")
    expect(page.get_by_role("switch")).to_have_count(2)
    page.get_by_role("switch", name="Chat").uncheck()
    expect(titles(page)).to_have_text(["Busy"])
    page.reload()
    expect(titles(page)).to_have_text(["Busy"])


def test_bulk_close_names_the_refusal_and_undo_restores_once(open_app, person, agent, screen):
    for subject in ("One", "Two"):
        agent.send_message(body=subject)
    person.assign(agent, title="Busy")
    page = open_app(screen)
    expect(titles(page)).to_have_count(3)

    for name in ("Select threads", "Select visible"):
        button(page, name).click()
    button(page.locator("#selection"), "Close").click()

    expect(page.locator("#outcome span")).to_have_text(
        "Closed 2 of 3. Not closed “Busy”: its input is waiting for an agent."
    )
    expect(titles(page)).to_have_text(["Busy"])
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#outcome")).to_contain_text("Restored 2 of 2.")
    page.keyboard.press("z")
    expect(page.locator("#outcome")).to_contain_text("Nothing to undo.")
    expect(titles(page)).to_have_count(3)


def test_snooze_wake_and_mark_unread(open_app, person, agent, screen):
    sent = agent.send_message(body="Later")
    page = open_app(screen)
    open_thread(page, "Later")
    eventually(lambda: person.section(sent) == "quiet")
    button(page, "More").click()
    button(page.locator("#thread-menu"), "Mark unread").click()
    expect(page.locator("details.new .row")).to_have_class(UNREAD)

    open_thread(page, "Later")
    button(page, "More").click()
    button(page, "Snooze…").click()
    button(page, "Until tomorrow morning").click()
    expect(page.get_by_text("First steps")).to_be_visible()
    page.get_by_role("combobox", name="Order").select_option("snoozed")
    button(page, "Wake now").click()

    eventually(lambda: person.row(sent))


def test_a_refused_snooze_brings_the_row_back(open_app, agent):
    agent.send_message(body="Stays")
    page = open_app()
    expect(titles(page)).to_have_count(1)
    refuse(page, "**/snooze")

    for key in ("j", "s", "Enter"):
        page.keyboard.press(key)

    expect(page.locator("#outcome")).to_contain_text("Not today.")
    expect(titles(page)).to_have_text(["Stays"])


def test_another_tabs_badge_equals_the_rows_after_each_step(open_app, person, agent):
    badge = "navigator.setAppBadge = async (count) => { window.badge = count; }"
    page = open_app(at="/app/settings", script=badge)
    agent.ask()
    memory = agent.create_topic(body="Look", tags=["memory"], mentions=[person.mention])["post"]
    news, closed = agent.send_message(body="News"), []
    steps = [
        (lambda: None, 3),
        (lambda: agent.edit(memory, mentions=[]), 2),
        (lambda: person.update_profile(name="Renamed"), 2),
        (lambda: closed.append(person.close(news)), 1),
        (lambda: person.undo(closed[0]), 2),
        (lambda: person.mark_looked(thread_id=news["thread_id"]), 1),
    ]

    for step, unread in steps:
        step()
        eventually(lambda unread=unread: sum(each["unread"] for each in person.rows()) == unread)
        expect(page).to_have_title(f"({unread}) Settings · Threadbox")
        assert page.evaluate("badge") == unread


def test_slash_searches_and_question_mark_helps(open_app):
    page = open_app()

    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.press("Escape")
    page.keyboard.press("?")

    expect(page.get_by_role("dialog", name="Keyboard shortcuts")).to_be_visible()


def slowly(page):
    page.route("**/app/fragments/**", lambda route: (page.wait_for_timeout(400), route.continue_()))


@pytest.mark.parametrize(("key", "box"), [("r", "Reply"), ("c", "Message")])
def test_words_typed_before_the_editor_arrives_are_not_shortcuts(open_app, person, agent, key, box):
    sent = agent.ask()
    page = open_app()
    expect(titles(page)).to_have_count(1)
    slowly(page)

    page.keyboard.type(f"j{key}hello there")

    expect(page.get_by_role("textbox", name=box)).to_have_value("hello there")
    assert person.thread(sent)["status"] == "idle"


def test_a_key_acts_on_the_highlighted_row_while_its_thread_is_loading(open_app, person, agent):
    lower, upper = agent.send_message(body="Lower"), agent.ask("Upper")
    page = open_app()
    open_thread(page, "Upper")
    slowly(page)

    page.keyboard.type("je")

    eventually(lambda: person.thread(lower)["status"] == "closed")
    assert person.thread(upper)["status"] == "idle"


def test_back_leaves_the_thread_and_keeps_the_list_and_its_address_in_step(open_app, agent):
    agent.ask("In web", project="web"), agent.ask("In infra", project="infra")
    page = open_app()
    open_thread(page, "In web")
    page.locator(".sidebar").get_by_role("link", name="infra").click()
    expect(titles(page)).to_have_text(["In infra"])

    page.go_back()
    page.get_by_role("link", name="All projects").click()

    expect(titles(page)).to_have_count(2)


def test_a_snooze_goes_by_the_profiles_clock_and_can_be_undone(open_app, person, agent):
    person.update_profile(time_zone="Asia/Tokyo")
    sent = agent.ask()
    page = open_app(timezone_id="UTC")
    expect(titles(page)).to_have_count(1)

    page.keyboard.type("js")
    button(page, "Until tomorrow morning").click()
    assert "T00:00:00" in eventually(lambda: person.list_snoozes()["items"])[0]["snoozed_until"]
    page.keyboard.press("z")

    eventually(lambda: person.row(sent))


def test_an_arrival_does_not_scroll_the_list_back_to_the_open_row(open_app, agent):
    sent = [agent.ask(f"Question {number}?", stopped=number < 10) for number in range(15)]
    page = open_app()
    open_thread(page, "Question 0?")
    page.mouse.move(0, 0)
    # Found and used in one step, since every arrival replaces the list.
    page.evaluate("document.querySelector('#rows').scrollTop = 600")

    agent.reply(sent[-1], "More")
    agent.send_message(body="News")

    expect(row(page, "News")).to_have_count(1)
    assert page.evaluate("document.querySelector('#rows').scrollTop") == 600


def test_j_after_an_answer_in_a_thread_goes_to_the_next_open_question(open_app, agent):
    agent.ask("First?"), agent.ask("Second?"), agent.send_message(body="News")
    page = open_app()
    page.keyboard.type("j\n")
    page.get_by_label("Yes").check()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".section.sent .row")).to_have_count(1)

    page.keyboard.press("j")

    expect(page.locator("#thread-title")).to_have_text("Second?")


def test_a_late_undo_of_a_close_says_that_the_agent_has_gone(open_app, agent):
    page = open_app(at=agent.ask("Ship it?")["url"])
    page.keyboard.press("e")
    expect(page.locator("#outcome")).to_contain_text("Closed")
    page.evaluate("() => { const now = Date.now; Date.now = () => now() + 11_000; }")

    page.keyboard.press("z")

    expect(page.locator("#outcome")).to_contain_text("has been told of the close")
