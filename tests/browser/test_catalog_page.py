from playwright.sync_api import expect

from tests.support.actor import eventually
from tests.support.browser import UNREAD, button, open_thread, row, titles


def group(page, name):
    return page.locator(".section", has=page.get_by_role("heading", name=name))


def test_open_closed_and_all_are_grouped_by_project_with_counts(open_app, person, agent, screen):
    for title, project in [("Front", "web"), ("Back", "api"), ("Side", "api")]:
        last = agent.send_message(body=title, project=project)
    person.close(last)
    page = open_app(screen, at="/app/threads")
    expect(titles(page)).to_have_text(["Back", "Front"])

    page.get_by_role("radio", name="Closed").check()
    expect(titles(page)).to_have_text(["Side"])
    page.get_by_role("radio", name="All").check()
    expect(group(page, "api").locator(".count")).to_have_text("2")


def test_folding_a_group_clears_its_selection(open_app, person, agent, screen):
    front, back = (agent.send_message(body=title, project=title.lower()) for title in ("Front", "Back"))
    page = open_app(screen, at="/app/threads")
    for name in ("Select threads", "Select visible"):
        button(page, name).click()
    expect(page.get_by_text("2 selected")).to_be_visible()

    group(page, "back").locator("summary").click()
    expect(page.get_by_text("1 selected")).to_be_visible()
    button(page, "Select visible").click()
    group(page, "back").locator("summary").click()
    expect(page.get_by_label("Select Back")).not_to_be_checked()
    button(page.locator("#selection"), "Close").click()

    expect(page.locator("#outcome")).to_contain_text("Closed “Front”.")
    assert [person.thread(each)["status"] for each in (front, back)] == ["closed", "idle"]


def test_delegated_work_is_folded_under_its_parent_and_cannot_be_selected(open_app, agent, other_agent, screen):
    agent.delegate(agent.send_message(body="Whole"), other_agent, "A part")
    page = open_app(screen, at="/app/threads")
    expect(titles(page)).to_have_text(["Whole"])

    page.locator(".children > summary").click()
    expect(titles(page)).to_have_text(["Whole", "A part"])
    for name in ("Select threads", "Select visible"):
        button(page, name).click()

    expect(page.get_by_text("1 selected")).to_be_visible()


def test_search_finds_what_is_folded_and_not_loaded(open_app, agent, screen):
    agent.send_message(subject="Oldest", body="A needle", project="web")
    for number in range(20):
        agent.send_message(body=f"Hay {number}", project="web")
    page = open_app(screen, at="/app/threads")
    group(page, "web").locator("summary").click()

    page.get_by_role("searchbox").fill("needl")

    expect(titles(page)).to_have_text(["Oldest"])
    expect(page.locator("mark")).to_have_text("needle")


def test_the_checkmark_marks_a_topic_read_without_opening_it(open_app, person, agent, screen):
    sent = agent.send_message(body="News")
    page = open_app(screen, at="/app/threads")

    button(page, "Mark News read").click()

    expect(row(page, "News")).not_to_have_class(UNREAD)
    expect(page.locator(".thread")).to_have_count(0)
    eventually(lambda: person.posts(sent)[0]["seen"])


def test_the_scope_is_kept_between_threads_and_memory_and_new_topics_start_in_it(open_app, person, screen):
    group_id = person.new_group()
    person.create_topic(body="At home", tags=["memory"])
    page = open_app(screen, at="/app/threads")

    page.get_by_label("Group", exact=True).select_option(label="Team")
    page.get_by_role("link", name="Memory").click()
    expect(page.get_by_text("Nothing remembered yet")).to_be_visible()
    button(page, "New memory").click()
    page.get_by_label("Message").fill("For the team")
    button(page, "Send").click()

    expect(page.locator("#thread-title")).to_have_text("For the team")
    eventually(lambda: person.every("list_topics", tag="memory", group_id=group_id))


def test_a_search_result_opens_its_post(open_app, agent, screen):
    sent = agent.send_message(body="Start")
    for body in ("The Café rota", "End"):
        agent.reply(sent, body)
    page = open_app(screen, at="/app/search")

    page.get_by_role("searchbox").fill("cafe")
    open_thread(page, "Start")

    expect(page.locator(".linked")).to_contain_text("The Café rota")


def test_every_project_is_reachable_however_many_there_are(open_app, agent):
    for number in range(9):
        agent.send_message(body=f"Thread {number}", project=f"Project {number}")
    page = open_app(at="/app/threads", viewport={"width": 1280, "height": 2000})

    expect(titles(page)).to_have_count(9)
