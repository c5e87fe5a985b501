"""An action reaches only what the person was looking at."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    LONG_UNDO,
    UNREAD,
    button,
    card,
    chosen,
    holding,
    open_thread,
    outcome,
    reply_box,
    row,
    send_what_is_held,
    tap,
    titles,
    until,
)
from tests.support.times import from_now

TARGET, CURRENT = re.compile(r"\btarget\b"), re.compile(r"\bcurrent\b")
LONG = "Background.\n\n" * 40


def test_a_number_picks_in_the_card_in_view_which_is_marked(open_app, agent):
    older = agent.ask("Older?", body=LONG)
    agent.ask("Newer?", body=LONG, reply_to=older["post_id"])
    page = open_app(at=f"/app/threads/{older['thread_id']}")

    card(page, "Older?").scroll_into_view_if_needed()
    expect(card(page, "Older?")).to_have_class(TARGET)
    page.keyboard.press("1")

    expect(card(page, "Older?").get_by_label("Yes")).to_be_checked()
    expect(page.locator(".question :checked")).to_have_count(1)


def test_a_second_number_corrects_the_first_and_return_moves_on_before_it_sends(open_app, person, agent):
    asked = agent.send_message(questions=[{"prompt": each, "options": ["Yes", "No"]} for each in ("One?", "Two?")])
    page = open_app(at=asked["url"])

    page.keyboard.type("12")
    expect(page.locator(".question :checked")).to_have_count(1)
    expect(card(page, "One?").get_by_label("No")).to_be_checked()
    page.keyboard.press("Enter")
    expect(card(page, "Two?")).to_have_class(TARGET)
    assert len(person.posts(asked)) == 1
    page.keyboard.type("1\n")

    [answer] = until(page, lambda: person.posts(asked)[1:])
    assert [each["choices"] for each in answer["answers"]] == [["No"], ["Yes"]]


def test_a_number_does_nothing_while_rows_are_selected(open_app, person, agent):
    asked = agent.ask()
    page = open_app()
    expect(titles(page)).to_have_count(1)

    page.keyboard.type("jx1")
    send_what_is_held(page)

    assert chosen(person, asked) == [[]]


@pytest.mark.parametrize("change", ["edits", "withdraws", "expires"])
def test_typing_in_a_card_goes_on_whatever_happens_to_the_question(open_app, person, agent, screen, change):
    other = agent.ask(subject="Other")
    asked = agent.ask(
        "Name?", options=[], body="First", expires_at=from_now(seconds=10) if change == "expires" else None
    )
    page = open_app(screen, at=asked["url"])
    page.get_by_label("Your own answer").press_sequentially("Call it ")

    if change == "edits":
        agent.edit(agent.posts(asked)[0], "Second")
    elif change == "withdraws":
        agent.close_question(post_id=asked["post_id"])
    expect(page.locator(".post")).to_contain_text(
        {"edits": "Second", "withdraws": "Withdrawn", "expires": "Expired"}[change]
    )
    page.keyboard.type("e j1 sure")

    field = page.get_by_label("Your own answer") if change == "edits" else reply_box(page)
    expect(field).to_be_focused()
    expect(field).to_have_value("Call it e j1 sure")
    assert (person.thread(asked)["status"], chosen(person, other)) == ("idle", [[]])


def test_typing_on_after_sending_is_the_next_message(open_app, person, agent):
    sent = agent.send_message(body="Hello")
    page = open_app(at=sent["url"])
    held = holding(page, "**/posts")
    reply_box(page).press_sequentially("First")

    page.keyboard.press("Control+Enter")
    until(page, lambda: held)
    page.keyboard.type("else ")
    held[0].continue_()
    expect(page.locator(".post:not(.pending)")).to_have_count(2)
    page.keyboard.type("then")

    expect(reply_box(page)).to_have_value("else then")
    assert ([each["body"] for each in person.posts(sent)], person.thread(sent)["status"]) == (
        ["Hello", "First"],
        "idle",
    )


def test_sending_while_the_next_thread_loads_sends_nothing(open_app, person, agent):
    agent.send_message(body="Lower")
    upper = agent.ask("Upper")
    page = open_app()
    open_thread(page, "Upper")
    reply_box(page).fill("Not yet")
    page.keyboard.press("Escape")
    held = holding(page, "**/app/fragments/threads/lower*")

    page.keyboard.press("j")
    page.keyboard.press("Control+Enter")
    until(page, lambda: held)[0].continue_()

    expect(page.locator("#thread-title")).to_have_text("Lower")
    assert len(person.posts(upper)) == 1


def test_rows_hold_after_an_answer_the_cursor_moves_on_and_what_was_not_shown_stays_unseen(
    open_app, person, agent, screen
):
    first, second = agent.ask("First?", stopped=True), agent.ask("Second?")
    agent.reply(first, "Something that the row does not show")
    page = open_app(screen)
    before = row(page, "Second?").bounding_box()

    tap(page, button(row(page, "First?"), "Yes"))
    agent.ask("Urgent?", stopped=True)

    expect(row(page, "Second?")).to_have_class(CURRENT)
    expect(page.get_by_role("button", name=re.compile(r"\d new"))).to_be_visible()
    assert row(page, "Second?").bounding_box() == before
    until(page, lambda: person.section(first) == "sent")
    assert (chosen(person, first, second), person.row(first)["unseen"]) == ([["Yes"], []], 1)
    page.reload()
    expect(row(page, "First?")).to_have_class(UNREAD)


def test_a_row_offers_buttons_only_under_its_whole_prompt(open_app, agent):
    fits = "May I delete the staging database and everything in it, keeping only the backups from last week?"
    agent.ask(fits, subject="Fits")
    agent.ask("Shall I " + "really " * 30 + "not deploy?", subject="Too long")
    page = open_app("phone")

    expect(button(row(page, "Fits"), "Yes")).to_be_visible()
    assert row(page, "Fits").get_by_text(fits).locator("..").evaluate("it => it.scrollWidth <= it.clientWidth")
    expect(button(row(page, "Too long"), "Yes")).to_have_count(0)


def test_undo_takes_back_one_action_after_another_and_passes_over_a_refused_close(open_app, person, agent):
    asked, news = agent.ask("Ship it?"), agent.send_message(body="News")
    person.assign(agent, title="Busy")
    page = open_app(undo=LONG_UNDO)
    open_thread(page, "News")
    page.keyboard.press("e")
    expect(outcome(page)).to_contain_text("Closed “News”.")
    button(row(page, "Ship it?"), "No").click()
    expect(outcome(page)).to_contain_text("“No” to “Ship it?”")
    row(page, "Busy").hover()
    button(row(page, "Busy"), "Close").click()
    expect(outcome(page)).to_contain_text("Not closed")

    page.keyboard.press("z")
    expect(outcome(page)).to_contain_text("Undone: “No” to “Ship it?”")
    assert person.thread(news)["status"] == "closed"
    page.keyboard.press("z")

    expect(outcome(page)).to_contain_text("Restored “News”.")
    send_what_is_held(page)
    assert chosen(person, asked) == [[]]


def test_undo_after_an_answer_has_gone_says_so_and_restores_no_older_close(open_app, person, agent):
    asked, news = agent.ask("Ship it?"), agent.send_message(body="News")
    page = open_app()
    open_thread(page, "News")
    page.keyboard.press("e")
    button(row(page, "Ship it?"), "Yes").click()
    until(page, lambda: chosen(person, asked) == [["Yes"]])

    page.keyboard.press("z")

    expect(outcome(page)).to_contain_text("Too late")
    assert person.thread(news)["status"] == "closed"


def test_a_close_that_is_undone_at_once_ends_no_wait(open_app, agent):
    asked = agent.ask("Ship it?")
    page = open_app(at=asked["url"])

    page.keyboard.press("e")
    expect(outcome(page)).to_contain_text("Closed “Ship it?”. A question was left unanswered.")

    assert agent.check(asked)["status"] == "waiting"


def test_a_key_misses_a_question_that_has_only_just_taken_anothers_place(open_app, person, agent):
    first = agent.ask("Fix the typo?", subject="Work")
    page = open_app(steady=None)
    page.keyboard.press("j")
    page.evaluate("""document.addEventListener("threadbox:rows-shown", () => {
        if (window.pressed || !document.querySelector(".row.current")?.textContent.includes("Drop")) return;
        document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "1", bubbles: true}));
        window.pressed = true;
    })""")

    agent.close_question(post_id=first["post_id"])
    agent.ask("Drop the table?", reply_to=first["post_id"])

    page.wait_for_function("() => window.pressed")
    expect(outcome(page)).to_have_text(re.compile(r"^\s*Undo"))
    expect(button(page, "Yes")).to_be_enabled()


def test_twenty_questions_from_four_agents_take_one_key_each_while_more_arrive(open_app, person):
    agents = [person.new_agent(name) for name in ("Ada", "Bo", "Cy", "Di")]

    def ask(number):
        return agents[number % 4].ask(
            f"Question {number}?", options=[f"A{number}", f"B{number}"], stopped=number % 3 == 0
        )

    asked, expected = [ask(number) for number in range(8)], {}
    page = open_app(steady=None)
    expect(titles(page)).to_have_count(8)
    page.keyboard.press("j")
    for press in range(20):
        if len(asked) < 24:
            asked.append(ask(len(asked)))
        marked = page.locator(".row.current:has(.target:not([data-answered]))")
        number = int(re.search(r"\d+", marked.locator(".preview").text_content())[0])
        # As long as it takes to read it.
        page.wait_for_timeout(700)
        page.keyboard.press("12"[press % 2])
        expected[number] = ["AB"[press % 2] + str(number)]

    assert len(expected) == 20
    until(page, lambda: chosen(person, *asked) == [expected.get(number, []) for number in range(24)])


def test_a_key_misses_a_row_that_is_folded_away(open_app, person, agent):
    asked = agent.ask_to_run()
    page = open_app()
    expect(button(page, "Allow")).to_be_enabled()
    page.keyboard.press("j")

    page.get_by_role("heading", name="Stopped on you").click()
    expect(page.locator(".target")).to_have_count(0)
    page.keyboard.type("1e")
    send_what_is_held(page)

    assert (chosen(person, asked), person.thread(asked)["status"]) == ([[]], "idle")


def test_the_next_question_does_not_take_the_focus_from_the_search_box(open_app, agent):
    agent.ask("First?")
    page = open_app()
    page.keyboard.type("j1/")

    agent.ask("Second?")

    expect(row(page, "Second?")).to_be_visible()
    expect(page.get_by_role("searchbox")).to_be_focused()


def test_return_after_ones_own_words_goes_on_to_the_next_cards_words(open_app, agent):
    asked = agent.send_message(questions=[{"prompt": each, "options": ["Yes", "No"]} for each in ("One?", "Two?")])
    page = open_app(at=asked["url"])

    card(page, "One?").get_by_label("Your own answer").press_sequentially("Both\n")
    page.keyboard.type("neither")

    expect(card(page, "Two?").get_by_label("Your own answer")).to_have_value("neither")
