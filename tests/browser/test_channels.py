import re

import pytest
from playwright.sync_api import expect

from tests.fakes.channels import paired
from tests.fakes.telegram import Telegram
from tests.fakes.whatsapp import WhatsApp
from tests.support.actor import eventually
from tests.support.browser import button, post


def test_an_admin_sets_a_channel_up_pairs_it_and_turns_escalation_on(open_app, server, screen):
    page = open_app(screen, link=server.person.create_sign_in_link()["link"], at="/app/settings")
    with WhatsApp(server) as fake:
        page.get_by_text("Set up WhatsApp").click()
        form = page.locator("#channel-whatsapp")
        for name, value in fake.settings.items():
            form.locator(f'[name="{name}"]').fill(value)
        button(form, "Save").click()
        button(page, "Pair WhatsApp").click()
        expect(page.locator("#pair .code")).to_have_text(re.compile(r"\w{5}-\w{5}"))
        fake.write(page.locator("#pair .code").inner_text())
        expect(page.locator("#settings")).to_contain_text("Paired with +15550100001")
        eventually(lambda: fake.shown)

    page.get_by_label("Send me requests that I have not seen").check()
    page.get_by_label("After minutes").fill("5")
    button(page, "Save reminders").click()

    assert eventually(lambda: server.person.get_profile()["escalation"])["after_minutes"] == 5
    assert "the-app-secret" not in page.content()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    server.person.update_profile(clear=["escalation"])
    server.person.unpair_channel(channel="whatsapp")
    server.person.remove_channel(channel="whatsapp")


@pytest.mark.parametrize("wanted", [True, False])
def test_the_choice_of_every_request_holds_if_the_code_arrives_after_the_page_has_closed(
    open_app, server, person, wanted
):
    with Telegram(server) as fake:
        fake.set_up(server.person)
        page = open_app(at="/app/settings")
        button(page, "Pair Telegram").click()
        dialog = page.get_by_role("dialog", name="Pair Telegram")
        code = dialog.get_by_text(re.compile(r"^\w{5}-\w{5}$")).inner_text()
        if not wanted:
            with page.expect_response("**/pair"):
                dialog.get_by_label("Send me every request here").click()
        page.close()

        fake.write(code)

        eventually(lambda: fake.shown)
        server.person.remove_channel(channel="telegram")
    rule = person.get_profile()["escalation"]
    assert (rule and (rule["after_minutes"], rule["channel"])) == ((0, "telegram") if wanted else None)


def test_a_post_shows_its_delivery_as_it_changes(open_app, server, person, agent):
    with paired("whatsapp", person, server.person) as fake:
        fake.write("Hello")
        [started] = eventually(person.rows)
        agent.reply(started, "One"), agent.reply(started, "Two")
        page = open_app(at=f"/app/threads/{started['thread_id']}")
        expect(post(page, "Two")).to_contain_text("WhatsApp · Sent")

        fake.report(fake.shown[0].id, "read")
        fake.report(fake.shown[1].id, "failed", 131047)

    expect(post(page, "Hello")).to_contain_text("Over WhatsApp")
    expect(post(page, "One")).to_contain_text("WhatsApp · Read")
    expect(post(page, "Two")).to_contain_text("Not delivered. WhatsApp allows a reply only within 24 hours")
    server.person.remove_channel(channel="whatsapp")
