import re

from playwright.sync_api import expect

from tests.support.actor import eventually
from tests.support.browser import button, from_menu, open_thread, reply_box, row


def test_picks_and_words_are_sent_together(open_app, agent, screen):
    questions = [{"prompt": "Colour?", "options": ["Red", "Blue"], "multiple": True}, {"prompt": "Name?"}]
    asked = agent.send_message(subject="Two things", questions=questions)
    page = open_app(screen)
    open_thread(page, "Two things")

    page.get_by_role("checkbox", name="Red").check()
    page.get_by_label("Blue").check()
    page.get_by_placeholder("Your answer").fill("Threadbox")
    reply_box(page).fill("Thanks")
    page.get_by_role("button", name="Send 2 answers").click()

    expect(page.locator(".post").first).to_contain_text("Thanks")
    expect(reply_box(page)).to_have_value("")
    reply = agent.check(asked)["reply"]
    assert [(each["choices"], each["text"]) for each in reply["answers"]] == [
        (["Red", "Blue"], None),
        ([], "Threadbox"),
    ]


def test_a_draft_survives_a_reload_and_reaches_another_device(open_app, person, agent):
    asked = agent.ask(subject="Decide")
    page = open_app()
    open_thread(page, "Decide")
    page.get_by_label("Yes").check()
    reply_box(page).fill("A long thought")

    page.reload()

    expect(reply_box(page)).to_have_value("A long thought")
    eventually(lambda: (person.get_draft(thread_id=asked["thread_id"])["draft"] or {}).get("body"))
    phone = open_app("phone")
    open_thread(phone, "Decide")
    expect(phone.get_by_label("Yes")).to_be_checked()
    expect(reply_box(phone)).to_have_value("A long thought")


def test_enter_that_confirms_an_input_method_sends_nothing(open_app, agent):
    agent.ask(subject="Decide")
    page = open_app()
    open_thread(page, "Decide")
    words = page.get_by_label("Your own answer")
    words.fill("はい")

    words.dispatch_event("keydown", {"key": "Enter", "isComposing": True, "bubbles": True})
    expect(page.get_by_text("Draft saved")).to_be_visible()
    expect(page.locator(".post")).to_have_count(1)
    words.press("Enter")

    expect(page.locator(".post")).to_have_count(2)


def test_a_pick_on_one_device_keeps_the_words_typed_on_another(open_app, person, agent):
    asked = agent.ask(subject="Decide")
    phone = open_app("phone")
    open_thread(phone, "Decide")
    person.save_draft(thread_id=asked["thread_id"], body="A long thought")

    phone.get_by_label("Yes").check()

    eventually(lambda: person.get_draft(thread_id=asked["thread_id"])["draft"]["answers"])
    assert person.get_draft(thread_id=asked["thread_id"])["draft"]["body"] == "A long thought"


def test_a_reply_shows_at_once_and_goes_again_if_it_is_refused(open_app, agent, screen):
    page, held = open_app(screen, at=agent.send_message(body="Hello")["url"]), []
    page.route("**/posts", lambda route: held.append(route))
    reply_box(page).fill("On its way")
    button(page, "Send").click()
    expect(page.locator(".post.pending")).to_contain_text("On its way")

    eventually(lambda: page.wait_for_timeout(20) or held)
    held[0].fulfill(status=409, json={"error": {"code": "archived", "message": "It is archived."}})

    expect(page.locator("#outcome")).to_contain_text("It is archived.")
    expect(page.locator(".post")).to_have_count(1)
    expect(reply_box(page)).to_have_value("On its way")


def test_a_card_shows_the_recommendation_and_the_deadline_and_can_be_dismissed(open_app, agent, screen):
    asked = agent.ask(recommended="Yes", default="No", expires_at="2099-03-01T09:00:00Z")
    card = open_app(screen, at=asked["url"]).locator(".question")
    expect(card).to_contain_text(re.compile(r"Until Mar 1, 2099.*default: No.*Yes\s+Recommended", re.DOTALL))

    button(card, "Dismiss").click()

    expect(card).to_contain_text("Dismissed")
    assert agent.check(asked)["status"] == "dismissed"


def test_running_work_shows_who_has_it_and_can_be_cancelled_and_retried(open_app, person, agent, screen):
    task = person.assign(agent)
    agent.claim()
    page = open_app(screen, at=task["url"])
    expect(page.locator(".work")).to_contain_text("Ada is working on this")

    button(page, "Cancel").click()

    expect(page.locator(".work")).to_contain_text("The work was cancelled")
    assert person.thread(task)["status"] == "cancelled"
    button(page.locator(".work"), "Retry").click()
    assert [each["body"] for each in eventually(agent.claim)["inputs"]] == ["A task"]
    expect(page.get_by_text("Cancelled by")).to_have_count(0)


def test_an_edit_during_a_round_says_that_the_agent_has_the_old_words(open_app, person, agent):
    task = person.assign(agent, "Use red", title="Paint")
    agent.claim()
    page = open_app("phone", at=task["url"])
    from_menu(page, "Use red", "Edit")
    page.get_by_role("textbox", name="Text").fill("Use blue")
    button(page, "Save").click()

    expect(page.locator("#thread-work")).to_contain_text("Ada has the old words")
    expect(page.locator(".post")).to_contain_text("The agent got the earlier words")
    button(page, "Interrupt and resend").click()

    assert [each["body"] for each in eventually(agent.claim)["inputs"]] == ["Use blue"]
    expect(page.get_by_text(re.compile("(old|earlier) words"))).to_have_count(0)


def test_mentioning_an_online_agent_where_nobody_is_assigned_offers_it_the_work(open_app, person, agent):
    topic = person.create_topic(body="An idea")["thread"]
    agent.announce_worker(worker="one")
    page = open_app(at=topic["url"])
    reply_box(page).press_sequentially("Try it, @Ad")
    page.get_by_role("option", name="Ada").click()

    button(page, "Send and assign to Ada").click()

    assert [each["body"] for each in eventually(agent.claim)["inputs"]] == ["Try it, @Ada "]


def test_a_reply_to_a_revoked_agent_says_that_it_has_gone(open_app, person, agent, other_agent):
    for each, subject in [(agent, "Revoked"), (other_agent, "Slow")]:
        person.reply(each.send_message(body="Hello", subject=subject))
    person.revoke_agent(agent_id=agent.id)

    page = open_app()

    expect(row(page, "Slow")).to_contain_text("Not picked up yet")
    expect(row(page, "Revoked")).to_contain_text("Its agent has gone")


def test_a_double_click_picks_and_a_draft_sent_elsewhere_leaves_the_box(open_app, person, agent):
    sent = agent.ask()
    page = open_app(at=sent["url"])
    page.locator(".option", has_text="Yes").dblclick()
    expect(page.get_by_role("radio", name="Yes")).to_be_checked()
    reply_box(page).fill("Half a thought")
    eventually(lambda: (person.get_draft(thread_id=sent["thread_id"])["draft"] or {}).get("body"))

    person.reply(sent, "Half a thought")

    expect(reply_box(page)).to_have_value("")
