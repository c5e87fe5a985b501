"""A decision carries what the person meant, and only that."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    LONG_UNDO,
    button,
    card,
    chosen,
    comment_on,
    open_thread,
    outcome,
    reply_box,
    row,
    send_what_is_held,
    tap,
    until,
)

EDIT = {"kind": "edit", "tool": "Edit", "input": {"file_path": "app.py", "old_string": "a", "new_string": "b"}}
COMMAND = {"kind": "command", "tool": "Bash", "input": {"command": "rm -rf build"}, "editable": True}
SMALL_PLAN, LARGE_PLAN = "Sand\n\nPaint", "Sand\n\n" + "Paint it again and again.\n\n" * 3000


def plan(agent, text, **message):
    return agent.ask_to({"kind": "plan", "tool": "Plan", "input": {"plan": text}}, message=message, lease_seconds=600)


def reason_given(agent, asked):
    return [each["text"] for each in agent.keep_asking(post_id=asked["post_id"])["answers"]]


@pytest.mark.parametrize("by", ["Deny", "Deny with 1 comment"])
def test_comments_on_one_approval_of_a_post_deny_only_that_one(open_app, person, agent, by):
    asked = agent.send_message(questions=[{"prompt": "Edit?", "action": EDIT}, {"prompt": "Run?", "action": COMMAND}])
    page = open_app(at=asked["url"])
    comment_on(page, page.locator(".added"), "Call it c")

    button(card(page, "Edit?") if by == "Deny" else page, by).click()

    [reply] = until(page, lambda: person.posts(asked)[1:])
    assert [(each["prompt"], each["choices"]) for each in reply["answers"]] == [("Edit?", ["Deny"])]
    assert [each["text"] for each in reply["comments"]] == ["Call it c"]


def test_a_reason_does_not_go_with_allow_and_starts_no_round(open_app, person, agent):
    person.assign(agent)
    round = agent.claim()
    asked = agent.ask_to(COMMAND, message={"reply_to": round["inputs"][0]["post_id"]}, lease_seconds=600)
    page = open_app(at=asked["url"])
    page.get_by_label("Reason").fill("Too risky")
    expect(button(page, "Deny with your reason")).to_be_visible()

    button(page.locator(".posts"), "Allow").click()

    assert until(page, lambda: reason_given(agent, asked)) == [None]
    agent.finish(round)
    assert agent.claim() is None
    expect(reply_box(page)).to_have_value("Too risky")


def test_edit_takes_an_allow_back_and_its_words_are_a_draft(open_app, person, agent):
    asked = agent.ask_to(COMMAND)
    page = open_app("phone", at=asked["url"], undo=LONG_UNDO)
    tap(page, button(page, "Allow"))
    expect(outcome(page)).to_contain_text("Answering “Allow” to “rm -rf build”")

    tap(page, button(page.locator(".approval"), "Edit"))
    page.get_by_label("Command", exact=True).fill("rm -rf build/tmp")
    page.reload()

    tap(page, button(page.locator(".approval"), "Edit"))
    tap(page, button(page, "Allow as edited"))
    send_what_is_held(page)
    assert [each["edited_input"] for each in person.posts(asked)[1]["answers"]] == [{"command": "rm -rf build/tmp"}]


@pytest.mark.parametrize("written", ["here", "on another device"])
def test_a_row_with_unsent_words_opens_its_thread_instead_of_answering(open_app, person, agent, written):
    asked = agent.ask("Ship it?")
    if written == "here":
        page = open_app("phone", at=asked["url"])
        page.route("**/draft", lambda route: route.abort())
        page.get_by_label("Your own answer").fill("Only after lunch")
        tap(page, button(page, "Back to the list"))
    else:
        answer = {"post_id": asked["post_id"], "text": "Only after lunch"}
        person.save_draft(thread_id=asked["thread_id"], answers=[answer])
        page = open_app("phone")
        expect(row(page, "Ship it?")).to_contain_text("not sent")

    tap(page, button(row(page, "Ship it?"), "Yes"))

    expect(outcome(page)).to_contain_text("unsent words")
    page.get_by_label("Yes").check()
    tap(page, button(page, "Send 1 answer"))
    [reply] = until(page, lambda: person.posts(asked)[1:])
    assert [(each["choices"], each["text"]) for each in reply["answers"]] == [(["Yes"], "Only after lunch")]


@pytest.mark.parametrize("text", [SMALL_PLAN, LARGE_PLAN], ids=["small", "large"])
def test_comments_follow_a_plan_that_is_asked_again(open_app, agent, text):
    first = plan(agent, text)
    page = open_app(at=first["url"])
    if text is LARGE_PLAN:
        page.get_by_text("Read it whole").click()
    comment_on(page, page.locator(".action").get_by_text("Sand", exact=True), "Gently")
    if text is LARGE_PLAN:
        expect(page.locator("#review")).to_contain_text("Deny takes your 1 comment along")
        page.keyboard.press("Escape")

    agent.close_question(post_id=first["post_id"])
    second = plan(agent, text, reply_to=first["post_id"])
    expect(page.locator(".approval.withdrawn, .approval.open")).to_have_count(2)
    button(page, "Deny with 1 comment").click()

    assert until(page, lambda: reason_given(agent, second)) == ["Comment on these words:\n> Sand\n\nGently"]


def test_a_withdrawn_row_keeps_its_place_and_a_late_tap_on_it_allows_nothing(open_app, person, agent):
    first, second = agent.ask_to_run("ls", subject="First"), agent.ask_to_run("rm -rf /srv", subject="Second")
    page = open_app("phone", steady=None)
    allow = button(row(page, "First"), "Allow")
    expect(allow).to_be_enabled()
    box = allow.bounding_box()

    with page.expect_response("**/app/fragments/list*"):
        agent.close_question(post_id=first["post_id"])
    page.wait_for_timeout(750)
    page.touchscreen.tap(box["x"] + 10, box["y"] + box["height"] / 2)

    send_what_is_held(page)
    assert chosen(person, second) == [[]]
    expect(row(page, "First")).to_contain_text("No longer waiting")


def test_e_on_a_row_out_of_sight_only_shows_it(open_app, person, agent):
    asked = [agent.ask(f"Question {number}?") for number in range(10)]
    page = open_app()
    page.keyboard.press("j")
    page.evaluate("document.querySelector('#rows').scrollTop = 300")

    page.keyboard.press("e")
    expect(row(page, "Question 0?")).to_be_in_viewport(ratio=0.9)
    page.keyboard.press("e")

    expect(outcome(page)).to_contain_text("Closed “Question 0?”.")
    assert [person.thread(each)["status"] for each in asked[:2]] == ["closed", "idle"]


def test_e_straight_after_a_number_does_not_close_the_next_question(open_app, person, agent):
    agent.ask("First?")
    second = agent.ask("Second?")
    page = open_app(steady=None)
    page.keyboard.press("j")

    # At once, however slow the machine.
    page.evaluate("""() => ["1", "e"].forEach((key) =>
        document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true})))""")

    send_what_is_held(page)
    expect(row(page, "Second?")).to_be_visible()
    assert person.thread(second)["status"] == "idle"


def test_a_number_reaches_the_field_of_a_question_without_options(open_app, person, agent):
    asked = agent.ask("Which name?", options=[])
    page = open_app()
    open_thread(page, "Which name?")

    page.keyboard.type("1Tally\n")

    assert until(page, lambda: person.posts(asked)[1:])[0]["answers"][0]["text"] == "Tally"


def test_allow_asks_first_once_the_command_has_been_edited(open_app, person, agent):
    asked = agent.ask_to(COMMAND)
    page = open_app("phone", at=asked["url"])
    tap(page, button(page.locator(".approval"), "Edit"))
    page.get_by_label("Command", exact=True).fill("rm -rf build/tmp")
    page.goto(f"{person.place.url}/app")

    for place in (".row", ".posts"):
        tap(page, button(page.locator(place), "Allow"))
        expect(outcome(page)).to_contain_text("you have edited this command")
    tap(page, button(page.locator(".approval"), "Edit"))
    tap(page, button(page, "Discard my edit"))
    assert chosen(person, asked) == [[]]

    tap(page, button(page.locator(".posts"), "Allow"))
    until(page, lambda: chosen(person, asked) == [["Allow"]])


def test_comments_on_a_plan_that_was_asked_again_keep_a_row_and_a_batch_from_allowing_it(open_app, person, agent):
    first = plan(agent, SMALL_PLAN)
    comment = {"post_id": first["post_id"], "key": "q1", "quote": "Sand", "text": "Gently"}
    person.save_draft(thread_id=first["thread_id"], comments=[comment])
    agent.close_question(post_id=first["post_id"])
    plan(agent, SMALL_PLAN, reply_to=first["post_id"]), agent.ask_to_run(subject="Other")
    page = open_app()
    expect(page.locator(".row[data-approval]")).to_have_count(2)
    button(page, "Select threads").click()
    for box in page.locator(".row [type=checkbox]").all():
        box.check()

    button(page, "Review approvals").click()

    expect(page.locator("#review")).to_contain_text("does not go with a decision: “Gently”")
    expect(button(page, "Allow 1")).to_be_visible()


def test_words_that_were_sent_before_a_question_are_not_offered_as_its_answer(open_app, person, agent):
    sent = agent.send_message(body="Hello")
    page = open_app(at=sent["url"])
    reply_box(page).fill("Go ahead")
    button(page, "Send").click()
    until(page, lambda: person.posts(sent)[1:])

    agent.ask("Which name?", options=[], reply_to=sent["post_id"])

    expect(card(page, "Which name?")).to_be_visible()
    expect(button(page, "Send as the answer")).to_have_count(0)
