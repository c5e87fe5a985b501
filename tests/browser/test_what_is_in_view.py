"""What the person came for is on the screen, and large enough to read."""

from playwright.sync_api import expect

from tests.support.browser import button, tap, until

LONG = "\n\n".join(f"Paragraph {number}" for number in range(80))
SENTENCE = "It holds every order that was placed before the move"
TABLE = f"""| Table | Rows | Why | Risk | Way back |
|-|-|-|-|-|
| old orders | 12 | {SENTENCE} | {SENTENCE}! | {SENTENCE}? |"""
LINES = """it => {
    const range = new Range();
    range.selectNodeContents(it);
    return new Set([...range.getClientRects()].map(each => each.top)).size;
}"""


def test_a_subthread_of_a_long_post_opens_with_its_replies_in_view(open_app, agent, screen):
    parent = agent.create_topic(body=LONG)["post"]
    child = agent.create_subthread(parent_post_id=parent["post_id"], title="A detail", body="My answer")["thread"]
    page = open_app(screen, at=child["url"])
    quoted = page.get_by_role("region", name="Parent post")

    expect(page.get_by_role("group", name="Posts").get_by_text("My answer")).to_be_in_viewport()

    tap(page, button(quoted, "Show the whole post"))
    agent.reply(child, "One more")
    expect(page.get_by_role("group", name="Posts")).to_contain_text("One more")
    # A second tap this soon would be half of a double tap, which the app ignores.
    button(quoted, "Show less").click()
    expect(quoted.get_by_text("Paragraph 0").first).to_be_in_viewport()


def test_a_short_parent_post_is_not_folded(open_app, agent):
    child = agent.create_subthread(parent_post_id=agent.send_message(body="Short")["post_id"], title="A detail")

    quoted = open_app(at=child["thread"]["url"]).get_by_role("region", name="Parent post")

    expect(quoted).to_contain_text("Short")
    expect(quoted.get_by_role("button")).to_have_count(0)


def test_a_long_review_opens_at_its_heading(open_app, agent, screen):
    page = open_app(screen, at=agent.ask_to({"kind": "plan", "tool": "Plan", "input": {"plan": LONG}})["url"])

    page.keyboard.press("a")

    expect(page.get_by_role("dialog").get_by_role("heading", name="Approval")).to_be_in_viewport(ratio=1)


def test_the_checklist_follows_the_current_step(open_app, person, agent):
    thread, round = person.assign(agent), agent.claim()

    def reach(current):
        statuses = ["completed"] * current + ["in_progress"] + ["pending"] * (19 - current)
        steps = [{"text": f"Step {number}", "status": status} for number, status in enumerate(statuses)]
        agent.report_progress(round_id=round["round_id"], checklist=steps)

    reach(9)
    page = open_app("phone", at=thread["url"])
    expect(page.get_by_text("Step 9")).to_be_in_viewport(ratio=0.9)

    reach(17)
    expect(page.get_by_text("Step 17")).to_be_in_viewport(ratio=0.9)


def test_a_wide_table_scrolls_on_a_phone_and_in_an_approval_is_stacked(open_app, agent):
    page = open_app("phone", at=agent.send_message(body=TABLE)["url"])
    table = page.get_by_role("table")

    assert table.get_by_text(SENTENCE, exact=True).evaluate(LINES) <= 3
    assert table.get_by_text("old orders").evaluate(LINES) == 1

    page.goto(agent.ask_to({"kind": "plan", "tool": "Plan", "input": {"plan": TABLE}})["url"])
    assert table.get_by_text(SENTENCE, exact=True).evaluate(LINES) <= 3
    assert table.evaluate("it => it.scrollWidth <= it.clientWidth")
    expect(table.get_by_role("cell", name="Rows: 12")).to_be_visible()


def test_a_wide_diagram_is_enlarged_until_it_can_be_read(open_app, agent):
    chart = " --> ".join(f"Station{number}" for number in range(8))
    page = open_app("phone", at=agent.send_message(body=f"```mermaid\nflowchart LR\n  {chart}\n```")["url"])

    tap(page, page.get_by_role("img", name="Diagram"))

    large = page.get_by_role("dialog").get_by_role("img")
    until(page, lambda: large.evaluate("it => it.width >= it.naturalWidth - 1 && it.width > 900"))
    tap(page, button(page, "Zoom out"))
    expect(large).to_be_in_viewport(ratio=1)
