import uuid
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests.support.actor import eventually

TRANSFERS = """performance.getEntries().filter(each => each.transferSize && !each.name.includes('/api/changes'))
    .map(each => each.transferSize)"""


def first_load(page):
    session = page.context.new_cdp_session(page)
    session.send("Network.clearBrowserCache")
    page.goto(page.url, wait_until="networkidle")
    return page.evaluate(TRANSFERS)


def test_the_first_load_is_small_at_any_size_and_scrolling_reaches_every_row(open_app, person, agent):
    agent.ask()
    page = open_app()
    few = first_load(page)
    page.goto("about:blank")
    with ThreadPoolExecutor(4) as pool:
        write = [agent.ask, agent.send_message]
        list(pool.map(lambda n: write[n % 2](body=f"Thread {n}: {uuid.uuid4()}", project=f"p{n % 9}"), range(999)))
    eventually(lambda: sum(each["threads"] for each in person.every("list_projects")) == 1000, seconds=120)

    page.goto(f"{person.place.url}/app")
    many = first_load(page)

    assert 30_000 < sum(many) < 100_000
    assert len(many) <= len(few) + 1
    while (more := page.locator("button.more")).count():
        more.evaluate_all("buttons => buttons[0]?.scrollIntoView()")
        page.wait_for_timeout(50)
    expect(page.locator(".row")).to_have_count(1000)
    agent.ask(subject="Urgent", stopped=True)
    # It loads and draws all the thousand again.
    expect(page.locator(".row")).to_have_count(1001, timeout=90_000)
