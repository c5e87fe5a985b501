"""Lists that say what is there, and keep the person's place."""

from playwright.sync_api import expect

from tests.support.actor import eventually
from tests.support.browser import button, from_menu, post, reply_box, titles
from tests.support.times import from_now


def test_a_corrected_memory_is_listed_by_its_new_words_without_marks(open_app, agent, screen):
    made = agent.create_topic(body="The port is 80", tags=["memory"])
    agent.edit(made["post"], "## The *port* is `8080`\nSee [the runbook](https://example.com/a) ~~today~~")

    page = open_app(screen, at="/app/memory")

    expect(titles(page)).to_have_text(["The port is 8080"])
    expect(page.locator(".row .preview")).to_have_text("The port is 8080 See the runbook today")
    eventually(lambda: agent.search(query="runbook")["items"])
    page.goto(f"{agent.place.url}/app/search?q=runbook")
    expect(page.locator(".row .preview")).to_have_text("The port is 8080 See the runbook today")


def test_a_search_in_open_leads_to_the_matches_in_closed(open_app, person, agent, screen):
    person.close(agent.send_message(body="Rollback plan"))
    eventually(lambda: person.search(query="rollback", view="closed")["items"])
    page = open_app(screen, at="/app/threads")

    page.get_by_role("searchbox").fill("rollback")
    page.get_by_role("link", name="1 match in Closed").click()

    expect(titles(page)).to_have_text(["Rollback plan"])


def test_a_search_leads_to_the_matches_in_the_other_tab_and_in_the_archive(open_app, server, person, agent):
    agent.create_topic(body="The port is 8080", tags=["memory"])
    server.person.set_archived(thread_id=agent.send_message(body="Old harbour")["thread_id"])
    eventually(
        lambda: person.search(query="8080")["items"] and person.search(query="harbour", archived="only")["items"]
    )
    page = open_app(at="/app/threads")

    page.get_by_role("searchbox").fill("8080")
    page.get_by_role("link", name="1 match in Memory").click()
    expect(titles(page)).to_have_text(["The port is 8080"])

    for path in ("/app/memory", "/app/search"):
        page.goto(f"{server.url}{path}?q=harbour")
        expect(page.get_by_role("heading", name="Nothing here matches")).to_be_visible()
        page.get_by_role("link", name="1 match in the archive").click()
        expect(titles(page)).to_have_text(["Old harbour"])


def test_a_lock_shows_outside_settings_too(open_app, server, person):
    server.person.set_account(person_id=person.id, locked=True)
    page = open_app("phone")

    page.get_by_role("link", name="An admin has locked your account").click()

    expect(page.get_by_role("note")).to_contain_text("can still read and write")


def test_deleting_an_earlier_file_keeps_the_page_and_the_focus(open_app, person, screen):
    for number in range(23):
        person.create_upload(name=f"{number}.txt", text="x")
    page = open_app(screen, at="/app/settings")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("link", name="Earlier files").click()

    button(page, "Delete 1.txt").click()

    expect(page.get_by_role("region", name="Storage").locator("bdi")).to_have_text(["2.txt", "0.txt"])
    expect(button(page, "Delete 0.txt")).to_be_focused()
    expect(button(page, "Delete 0.txt")).to_be_in_viewport()


def test_a_read_thread_returns_from_a_snooze_into_new(open_app, person, agent, screen):
    sent = agent.send_message(body="Remind me")
    person.mark_looked(thread_id=sent["thread_id"])
    person.snooze_thread(thread_id=sent["thread_id"], until=from_now(seconds=2))

    page = open_app(screen)

    expect(page.locator('[data-section="new"] .row .title')).to_have_text(["Remind me"])


def test_a_subthread_is_queued_for_the_parents_agent(open_app, person, agent, screen):
    page = open_app(screen, at=person.assign(agent, "Use red")["url"])

    from_menu(page, "Use red", "Start subthread")
    page.get_by_label("What needs its own outcome?").fill("Shade")
    button(page.locator("#branch"), "Start subthread").click()
    expect(page.locator("#thread-title")).to_have_text("Shade")
    reply_box(page).fill("Which one?")
    button(page, "Send").click()

    expect(page.locator("#thread-work")).to_contain_text("Queued for Ada")


def test_cancelled_work_says_so_in_the_thread(open_app, person, agent, screen):
    page = open_app(screen, at=person.assign(agent, "Drop the table")["url"])

    button(page.locator("#thread-work"), "Cancel").click()

    expect(post(page, "Drop the table")).to_contain_text("Cancelled by Robin")
