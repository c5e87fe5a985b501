"""Keeping one's place, and being told things in plain words."""

import re
from base64 import b64encode
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.support.box import TEMPLATE
from tests.support.browser import button, open_thread, post, refuse, reply_box, row, tap, titles, unsent, until


def test_at_ten_to_two_tomorrow_morning_is_this_morning(open_app, person, agent):
    agent.ask()
    night = (datetime.now(UTC) + timedelta(days=2)).replace(hour=1, minute=50)
    page = open_app(timezone_id="UTC")
    page.clock.set_fixed_time(night)

    page.keyboard.type("js")
    button(page, "Until tomorrow morning").click()

    assert until(page, lambda: person.list_snoozes()["items"])[0]["snoozed_until"].startswith(f"{night:%F}T09:00")


def test_the_parents_card_shows_its_files_and_questions_and_its_link_keeps_the_tab(open_app, agent, screen):
    file_id = agent.create_upload(name="plan.txt", text="Plan")["file_id"]
    asked = agent.ask("Which way?", attachment_ids=[file_id], subject="Parent")
    child = agent.create_subthread(parent_post_id=asked["post_id"], title="Child")["thread"]
    page = open_app(screen, at=f"/app/threads/{child['thread_id']}?in=threads")

    expect(page.locator(".captured")).to_contain_text(re.compile(r"plan\.txt.*Which way\?", re.DOTALL))
    tap(page, page.get_by_role("link", name="Parent thread"))

    expect(page.locator("#thread-title")).to_have_text("Parent")
    expect(page.locator("#list-title")).to_have_text("Threads")


def test_a_shared_thread_names_its_group_and_a_private_one_says_so(open_app, person, agent, screen):
    agent.send_message(body="Ours", project="web", group_id=person.new_group(name="Platform"))
    mine = agent.send_message(body="Mine", project="web")
    page = open_app(screen)

    expect(row(page, "Ours").locator(".shared")).to_have_text("Platform")
    expect(row(page, "Mine").locator(".shared")).to_have_count(0)
    expect(row(page, "Mine").get_by_role("img", name="Chat").locator("svg")).to_be_visible()
    open_thread(page, "Ours")
    expect(reply_box(page)).to_have_attribute("placeholder", "Reply to Platform…")
    page.goto(mine["url"])
    expect(page.locator(".preface")).to_contain_text("Private")


def test_a_picture_can_be_enlarged(open_app, agent, screen):
    icon = (TEMPLATE.root / "functions/web/static/assets/icon-512.png").read_bytes()
    file_id = agent.create_upload(name="icon.png", media_type="image/png", base64=b64encode(icon).decode())["file_id"]
    page = open_app(screen, at=agent.send_message(body="Look", attachment_ids=[file_id])["url"])

    tap(page, page.locator(".post img"))

    until(page, lambda: page.locator("#picture img").bounding_box()["height"] > 250)


def test_a_refusal_is_said_and_goes_with_its_cause(open_app, agent):
    page = open_app(at=agent.send_message(body="Hello")["url"])
    refuse(page, "**/posts")
    reply_box(page).fill("Words")

    button(page, "Send").click()
    expect(page.locator("#outcome span")).to_have_text("Not sent: Your reply in “Hello”. Not today.")
    page.unroute("**/posts")
    button(page, "Send").click()

    expect(page.locator(".post:not(.pending)")).to_have_count(2)
    assert page.locator("#outcome span").text_content() == ""


def test_what_a_proxy_refuses_is_said_plainly_and_a_reply_waits_for_it_to_pass(open_app, agent):
    page = open_app(at=agent.send_message(body="Hello")["url"])
    page.route(re.compile("/(posts|unread)$"), lambda route: route.fulfill(status=403, body="<h1>Blocked</h1>"))
    reply_box(page).fill("Words")

    button(page, "Send").click()
    expect(unsent(page)).to_contain_text("Not sent yet: Your reply in “Hello”")
    page.locator("#thread-title").click()
    page.keyboard.press("u")
    expect(page.locator("#outcome span")).to_contain_text("Something between you and Threadbox refused this")
    page.unroute_all()

    expect(unsent(page)).to_have_count(0)


def test_being_offline_covers_nothing(open_app, agent, screen):
    page = open_app(screen, at=agent.send_message(body="Hello")["url"])

    page.context.set_offline(True)

    expect(page.locator("#offline")).to_be_visible()
    bar = page.locator("#offline").bounding_box()
    assert bar["y"] + bar["height"] <= page.locator("#thread-heading").bounding_box()["y"]


def test_changing_the_order_of_posts_keeps_the_place_and_many_unseen_read_as_more(open_app, agent):
    sent = agent.send_message(body="Post 0")
    for number in range(1, 103):
        agent.reply(sent, f"Post {number}")
    page = open_app(at=f"/app/threads/{sent['thread_id']}")
    expect(page.locator(".counts")).to_contain_text(re.compile(r"\d+\+ unseen"))
    post(page, "Post 85").evaluate("it => it.scrollIntoView()")

    button(page, "Filters").click()
    page.get_by_text("Oldest first").click()

    expect(page.locator(".thread")).to_have_attribute("data-order", "oldest")
    expect(post(page, "Post 85")).to_be_in_viewport()


def test_back_goes_only_where_the_person_has_been(open_app, person, agent, screen):
    for subject in ("One", "Two"):
        agent.ask(subject=subject)
    page = open_app(screen, at="/app/settings")
    page.get_by_role("link", name="Inbox").click()
    for subject in ("One", "Two", "One"):
        open_thread(page, subject)
        page.locator(".post time").first.click()
        expect(page.locator(".post.linked")).to_be_visible()
        page.keyboard.press("Escape")
        expect(titles(page)).to_have_count(2)
    page.wait_for_function("() => !history.state?.depth")

    page.go_back()

    expect(page).to_have_url(f"{person.place.url}/app/settings")
