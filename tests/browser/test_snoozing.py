"""Snoozed rows, and outcomes that name their thread."""

from playwright.sync_api import expect

from tests.support.actor import eventually
from tests.support.browser import button, titles
from tests.support.times import from_now


def snoozed(person, agent, body, **arguments):
    sent = agent.send_message(body=body, **arguments)
    until = person.snooze_thread(thread_id=sent["thread_id"], until=from_now(days=20))["until"]
    eventually(lambda: body in [each["title"] for each in person.list_snoozes()["items"]])
    return until


def times(person):
    return [each["snoozed_until"] for each in person.list_snoozes()["items"]]


def said(page, words):
    return page.get_by_role("status").filter(has_text=words)


def test_snoozing_again_keeps_the_row_and_undo_brings_the_earlier_snooze_back(open_app, person, agent):
    earlier = snoozed(person, agent, "Later")
    page = open_app(at="/app?order=snoozed")

    page.keyboard.type("js")
    button(page, "For three hours").click()

    eventually(lambda: times(person) != [earlier])
    assert titles(page).all_inner_texts() == ["Later"]
    expect(said(page, "Snoozed “Later” until")).to_be_visible()
    page.keyboard.press("z")
    expect(said(page, "as before")).to_be_visible()
    eventually(lambda: times(person) == [earlier])
    expect(titles(page)).to_have_text(["Later"])


def test_a_row_that_was_just_snoozed_is_in_snoozed_at_once(open_app, person, agent):
    agent.send_message(body="Later")
    page = open_app()
    expect(titles(page)).to_have_count(1)
    page.keyboard.type("js")
    button(page, "For three hours").click()
    eventually(lambda: times(person))

    page.get_by_role("combobox", name="Order").select_option("snoozed")

    expect(button(page, "Wake now")).to_be_visible()


def test_snoozed_follows_the_filters(open_app, person, agent):
    for body, project in [("Paint the door", "House"), ("Fix the roof", "House"), ("Paint the hull", "Boat")]:
        snoozed(person, agent, body, project=project)

    page = open_app(at="/app?order=snoozed&project=House")

    expect(titles(page)).to_have_text(["Fix the roof", "Paint the door"])
    page.get_by_role("searchbox").fill("paint")
    expect(titles(page)).to_have_text(["Paint the door"])
    page.get_by_role("switch", name="Chat").uncheck()
    expect(titles(page)).to_have_count(0)


def test_outcomes_name_the_thread_or_count_them(open_app, agent):
    agent.send_message(body="First"), agent.send_message(body="Second")
    page = open_app()
    expect(titles(page)).to_have_count(2)

    page.keyboard.type("ju")
    expect(said(page, "Marked “Second” unread.")).to_be_visible()
    page.keyboard.type("xjxs")
    button(page, "For three hours").click()
    expect(said(page, "Snoozed 2 threads until")).to_be_visible()
    page.keyboard.press("z")
    expect(said(page, "Woke 2 threads.")).to_be_visible()
