"""What the server refuses is said in the app's own words."""

from playwright.sync_api import expect

from tests.support.browser import button
from tests.support.oauth import App


def test_quiet_hours_of_no_length(open_app):
    page = open_app(at="/app/settings")
    page.get_by_label("Quiet hours").check()
    page.get_by_label("Until").first.fill("22:00")

    button(page, "Save quiet hours").click()

    said = "The quiet hours cannot start and end at the same time. Change one, or turn them off."
    expect(page.get_by_text(said, exact=True)).to_be_visible()


def test_too_many_tags(open_app, agent):
    page = open_app(at=agent.send_message(body="Hello")["url"])
    button(page, "Details").click()
    page.locator("#thread-settings summary").click()
    page.get_by_label("Tags, with commas between").fill(", ".join(f"tag {number}" for number in range(21)))

    button(page.locator("#details"), "Save").click()

    expect(page.get_by_text("There can be at most 20 tags. Remove some.", exact=True)).to_be_visible()


def test_a_snooze_until_a_time_that_has_passed(open_app, agent):
    page = open_app(at=agent.send_message(body="Later")["url"])
    button(page, "More").click()
    button(page, "Snooze…").click()
    page.get_by_label("Or until").fill("2020-01-01T09:00")

    page.get_by_label("Or until").press("Enter")

    expect(page.locator("#outcome")).to_contain_text("That time has passed.")
    expect(page.locator("#outcome")).to_contain_text("Choose a later one.")


def test_restricting_an_app_to_no_group(open_app, person):
    person.new_group()
    page = open_app(at=App(person).address())
    page.get_by_label("Restrict the agent to groups").check()

    button(page, "Allow").click()

    expect(page.get_by_text("Go back and choose a group, or do not restrict the agent.", exact=True)).to_be_visible()
