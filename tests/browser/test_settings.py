from playwright.sync_api import expect

from tests.support.actor import Actor
from tests.support.browser import SCREENS, button


def test_settings_revokes_an_agent_and_signs_this_browser_out(open_app, person, agent):
    page = open_app()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("link", name="Settings").click()

    page.get_by_role("region", name="Agents").locator("summary").click()
    page.get_by_role("button", name="Revoke Ada").click()
    expect(page.get_by_text("No agents yet")).to_be_visible()
    page.locator("li", has_text="This browser").get_by_role("button").click()

    expect(page.get_by_role("heading", name="Sign in to Threadbox")).to_be_visible()
    assert agent.request("GET", "/api/profile").status_code == 401


def test_saving_one_form_keeps_what_is_typed_in_another(open_app, person):
    page = open_app(at="/app/settings")
    profile = page.locator('form.card[data-path="/api/profile"]').first
    profile.locator('[name="name"]').fill("Half a na")

    group = page.locator('form[data-path="/api/groups"]')
    group.locator('[name="name"]').fill("Team")
    group.get_by_role("button").click()

    expect(page.locator("summary", has_text="Team")).to_be_visible()
    expect(profile.locator('[name="name"]')).to_have_value("Half a na")
    expect(group.locator('[name="name"]')).to_have_value("")


def test_a_phone_signs_in_with_the_short_code(open_app, browser, server):
    desk = open_app(at="/app/settings")
    button(desk, "Sign in another device").click()
    expect(desk.get_by_role("img", name="The link as a QR code").locator("svg")).to_be_visible()
    expect(desk.get_by_text("This address works only on this computer")).to_be_visible()

    with browser.new_context(**SCREENS["phone"]) as context:
        phone = context.new_page()
        phone.goto(f"{server.url}/app")
        phone.get_by_label("Code or link").fill(desk.locator("#link .code").inner_text().lower())
        button(phone, "Sign in").tap()
        expect(phone.get_by_role("heading", name="Inbox")).to_be_visible()


def test_times_follow_the_time_zone_in_the_profile(open_app, person, agent, screen):
    asked = agent.ask(expires_at="2099-03-01T09:00:00Z")
    page = open_app(screen, at="/app/settings")

    page.get_by_label("Time zone").select_option("Asia/Tokyo")
    button(page.get_by_role("region", name="Profile"), "Save").click()
    expect(page.locator("#outcome")).to_contain_text("Saved")

    page.goto(asked["url"])
    expect(page.locator(".question time")).to_contain_text("6:00")


def test_a_group_is_made_and_an_agent_restricted_to_it(open_app, person, agent, screen):
    page = open_app(screen, at="/app/settings")
    page.get_by_label("A new group’s name").fill("Platform")
    button(page, "Create group").click()
    expect(page.get_by_text("1 person")).to_be_visible()
    agents = page.get_by_role("region", name="Agents")

    agents.locator("summary").click()
    agents.get_by_label("Restrict it to groups").check()
    agents.get_by_role("group", name="Its groups").get_by_label("Platform").check()
    button(agents, "Save").click()

    expect(agents).to_contain_text("Only some groups")
    assert agent.thread(agent.send_message(body="Hi"))["group_id"]
    for name in ("Copy configuration", "Make a new token"):
        button(page, name).click()
    expect(page.locator("#connect pre")).to_contain_text("claude mcp add")
    assert Actor(person.place, page.locator("#connect pre").inner_text().split()[-1].strip('"')).id == agent.id


def test_storage_is_shown_and_a_file_deleted(open_app, person, screen):
    person.create_upload(name="notes.txt", text="x" * 2048)
    page = open_app(screen, at="/app/settings")
    page.on("dialog", lambda dialog: dialog.accept())
    expect(page.get_by_role("region", name="Storage")).to_contain_text("2.0 KiB of")

    button(page, "Delete notes.txt").click()

    expect(page.get_by_role("region", name="Storage")).to_contain_text("0 Bytes of")


def test_an_admin_invites_locks_inspects_and_archives(open_app, server, person, agent, screen):
    sent = agent.send_message(body="Private")
    page = open_app(screen, link=server.person.create_sign_in_link()["link"], at="/app/settings")
    page.get_by_label("A new person’s name").fill("Sam")
    button(page, "Invite").click()
    expect(page.get_by_role("dialog", name="Give this to Sam")).to_contain_text("/sign-in?code=")
    page.keyboard.press("Escape")

    account = page.locator(f"#person-{person.id}")
    account.locator("summary").click()
    account.get_by_label("Locked").check()
    account.get_by_label("Quota in MiB").fill("3")
    button(account, "Save").click()
    expect(account.locator("summary")).to_contain_text("Locked")
    assert person.list_files()["quota_bytes"] == 3 * 2**20

    account.get_by_label("Reason to inspect").fill("A complaint")
    button(account, "Inspect").click()
    page.get_by_role("link", name="Private").click()
    assert person.section(sent) == "new"
    button(page, "Archive").click()
    expect(button(page, "Restore from the archive")).to_be_visible()
    assert person.thread(sent)["archived"]
