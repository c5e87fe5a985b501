"""Signing in, and what Settings tells people of each other and of their account."""

from playwright.sync_api import expect

from tests.fakes.channels import paired
from tests.support.actor import eventually, sign_in
from tests.support.browser import SCREENS, button, post


def as_admin(open_app, server, screen):
    return open_app(screen, link=server.person.create_sign_in_link()["link"], at="/app/settings")


def test_a_link_is_remembered_across_a_mistyped_code_and_another_tab(browser, person, agent, screen):
    sent = agent.send_message(body="Meant for you")
    with browser.new_context(**SCREENS[screen]) as context:
        page = context.new_page()
        page.goto(sent["url"])
        for code in ("wrong", person.create_sign_in_link()["code"]):
            page.get_by_label("Code or link").fill(code)
            button(page, "Sign in").click()
        expect(page.locator("#thread-title")).to_have_text("Meant for you")

        # An open page would reload itself on finding that it is signed out.
        page.goto("about:blank")
        context.clear_cookies()
        page.goto(sent["url"])
        other = context.new_page()
        other.goto(person.create_sign_in_link()["link"])
        button(other, "Sign in").click()
        expect(other.locator("#thread-title")).to_have_text("Meant for you")


def test_the_sign_ins_keep_up_and_one_that_is_gone_is_no_error(open_app, server, person, screen):
    unused = person.create_sign_in_link()
    page = open_app(screen, at="/app/settings")
    page.on("dialog", lambda dialog: dialog.accept())
    sign_in(server, unused["link"])

    button(page, "Revoke Sign-in link").click()
    expect(page.locator("#outcome")).to_contain_text("That was already gone")
    button(page, "Sign in another device").click()
    expect(button(page, "Revoke Sign-in link")).to_have_count(1)
    sign_in(server, page.locator("#link .code").inner_text())

    expect(page.locator("#link")).to_be_hidden()
    expect(button(page, "Revoke Sign-in link")).to_have_count(0)


def test_somebody_invited_gets_a_code_and_has_not_joined_yet(open_app, server, screen):
    page = as_admin(open_app, server, screen)
    page.get_by_label("A new person’s name").fill(f"Kim {screen}")
    button(page, "Invite").click()
    listed = page.locator("summary", has_text=f"Kim {screen}")
    expect(listed).to_contain_text("Invited, not signed in yet")

    sign_in(server, page.locator("#link .code").inner_text())
    page.keyboard.press("Escape")

    expect(listed).to_contain_text("Joined")


def test_a_member_sees_who_owns_a_group_and_only_buttons_that_work(open_app, server, person, agent, screen):
    group_id = server.person.new_group(person)
    sent = agent.send_message(body="Ours", group_id=group_id)
    server.person.reply(sent, "From the first person")
    page = open_app(screen, at="/app/settings")
    group = page.locator(f"#group-{group_id}")

    group.locator("summary").click()
    expect(group.locator("summary")).to_contain_text("Owned by Admin")
    expect(group.get_by_role("button")).to_have_text(["Leave"])

    page.goto(sent["url"])
    expect(post(page, "From the first person").locator(".author")).to_have_text("Admin")
    page.locator(".toolbar").get_by_role("button", name="Details").click()
    expect(page.locator("#details dd").first).to_contain_text("Ada,")


def test_a_lock_is_explained_and_a_test_push_is_said_to_be_held(open_app, server, person, phone, screen):
    server.person.set_account(person_id=person.id, locked=True)
    page = open_app(screen, at="/app/settings")
    expect(page.get_by_role("note")).to_contain_text("can still read and write")

    page.get_by_role("region", name="Notifications").locator("summary").click()
    page.get_by_role("button", name="Send a test").click()

    expect(page.locator("#outcome")).to_contain_text("held until an admin unlocks")


def test_settings_says_where_escalations_and_pairing_codes_go(open_app, server, person, agent, screen):
    agent.ask("Already waiting")
    with paired("whatsapp", person, server.person), paired("imessage", person, server.person) as imessage:
        person.update_profile(escalation={"after_minutes": 60, "channel": "whatsapp"})
        person.unpair_channel(channel="whatsapp")
        page = open_app(screen, at="/app/settings")
        expect(page.get_by_text("WhatsApp is not connected, so requests go over iMessage.")).to_be_visible()
        page.get_by_label("After minutes").fill("0")
        button(page, "Save reminders").click()
        expect(page.locator("#outcome")).to_contain_text("Saved")

        server.person.set_channel(channel="whatsapp", settings={"phone_number": "+1 555 0199"})
        button(page, "Pair WhatsApp").click()
        expect(page.locator("#pair")).to_contain_text("on WhatsApp to +1 555 0199.")
        assert "Already waiting" in eventually(lambda: imessage.texts)[0]
    for channel in ("whatsapp", "imessage"):
        person.unpair_channel(channel=channel)
        server.person.remove_channel(channel=channel)
    page.reload()
    expect(page.get_by_text("Nothing is sent until you pair a channel.")).to_be_visible()
