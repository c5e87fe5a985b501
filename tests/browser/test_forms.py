"""A form changes only what the person changed."""

from playwright.sync_api import expect

from tests.support.actor import eventually
from tests.support.browser import button


def thread_settings(page):
    page.locator(".toolbar").get_by_role("button", name="Details").click()
    page.locator("#thread-settings summary").click()
    return page.locator("#thread-settings")


def save(page, within, name="Save"):
    button(within, name).click()
    expect(page.locator("#outcome")).to_contain_text("Saved")


def test_details_keeps_what_an_agent_changes_before_and_during_the_save(open_app, person, agent, screen):
    thread = agent.create_topic(body="Hello", description="Old", tags=["kept", "dropped"])["thread"]
    page = open_app(screen, at=thread["url"])
    form = thread_settings(page)
    form.get_by_label("Title").fill("Mine")
    form.get_by_label("Tags").fill("kept, mine")
    agent.update_thread(thread_id=thread["thread_id"], description="Theirs", category="Bugs", assignee=agent.id)

    def overtake(route):
        agent.update_thread(thread_id=thread["thread_id"], tags=["kept", "dropped", "theirs"])
        route.continue_()

    page.route(f"**/api/threads/{thread['thread_id']}", overtake, times=1)
    button(form, "Save").click()

    expect(page.locator("#thread-title")).to_have_text("Mine")
    now = person.thread(thread)
    assert (now["description"], now["category"], now["tags"]) == ("Theirs", "Bugs", ["kept", "theirs", "mine"])
    assert now["assignee"]["id"] == agent.id


def test_where_both_changed_one_field_the_person_is_asked(open_app, person, agent, screen):
    sent = agent.send_message(body="Hello")
    page = open_app(screen, at=sent["url"])
    form = thread_settings(page)
    form.get_by_label("Title").fill("Mine")
    agent.update_thread(thread_id=sent["thread_id"], title="<b>Theirs</b>")

    button(form, "Save").click()
    expect(page.locator("#details .problem")).to_contain_text("Title was changed to “<b>Theirs</b>” meanwhile")
    assert person.thread(sent)["title"] == "<b>Theirs</b>"
    button(form, "Save").click()

    expect(page.locator("#thread-title")).to_have_text("Mine")
    expect(page.locator("#details .problem")).to_be_empty()


def test_stale_settings_revert_nothing(open_app, person, agent, screen):
    group_id = person.new_group()
    person.update_profile(quiet_hours={"start": "22:00", "end": "07:00"})
    page = open_app(screen, at="/app/settings")
    agents, profile = page.get_by_role("region", name="Agents"), page.get_by_role("region", name="Profile")
    agents.locator("summary").click()
    agents.get_by_label("Name").fill("Renamed")
    page.get_by_label("Until").first.fill("06:30")
    profile.get_by_label("Your name").fill("Robin Hood")
    person.update_agent(agent_id=agent.id, group_ids=[group_id])
    person.update_profile(time_zone="Asia/Tokyo", default_agent_id=agent.id, quiet_hours={"start": "21", "end": "7"})

    button(profile, "Save").click()
    expect(profile.get_by_label("Time zone")).to_have_value("Asia/Tokyo")
    button(agents, "Save").click()
    expect(agents.locator("summary")).to_contain_text("Renamed")
    button(page, "Save quiet hours").click()
    expect(page.get_by_label("From", exact=True)).to_have_value("21:00")

    now = person.get_profile()
    assert (now["name"], now["time_zone"], now["default_agent_id"]) == ("Robin Hood", "Asia/Tokyo", agent.id)
    assert now["quiet_hours"]["end"] == "06:30"
    assert person.list_agents()["items"][0]["group_ids"] == [group_id]


def test_quiet_hours_follow_this_devices_zone(open_app, person, screen):
    person.update_profile(time_zone="Europe/Berlin", quiet_hours={"start": "22:00", "end": "07:00"})
    page = open_app(screen, at="/app/settings", timezone_id="Asia/Tokyo")

    page.get_by_label("Time zone").select_option("")
    save(page, page.get_by_role("region", name="Profile"))

    expect(page.get_by_text("By the clock in Asia/Tokyo")).to_be_visible()
    assert person.get_profile()["time_zone"] is None
    open_app(screen, timezone_id="America/Lima")
    eventually(lambda: person.get_profile()["device_time_zone"] == "America/Lima")
