"""A tab hears of changes over its socket, and polls where it has none."""

from playwright.sync_api import expect

from tests.support.browser import holding, row, until
from tests.support.server import Server

WATCH_SOCKETS = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    sockets.push(this);
    this.addEventListener("open", () => (this.openedAt = performance.now() - 1));
  }
};
"""
# The delays of the timers that are still to fire.
WATCH_TIMERS = """
const [set, clear] = [setTimeout, clearTimeout];
window.timers = new Map();
window.clearTimeout = (id) => { timers.delete(id); clear(id); };
window.setTimeout = (work, delay, ...more) => {
  const id = set(() => { timers.delete(id); work(...more); }, delay);
  timers.set(id, delay);
  return id;
};
"""


def is_listening(page):
    """And has had the answer to the look that an opening socket causes."""
    page.wait_for_function("""() => performance.getEntriesByType("resource")
        .some((each) => each.name.includes("/api/changes") && each.startTime >= sockets.at(-1)?.openedAt)""")


def polls_of(page):
    polls = []
    page.on("request", lambda request: "/api/changes" in request.url and polls.append(request))
    return polls


def test_an_idle_tab_plans_no_request_for_a_minute_and_draws_a_new_row(open_app, person):
    page = open_app(script=WATCH_SOCKETS + WATCH_TIMERS)
    is_listening(page)
    page.wait_for_function("() => Math.min(...timers.values()) >= 60_000")

    person.new_agent("Ada").send_message(body="Fresh")

    expect(row(page, "Fresh")).to_be_visible()
    assert "ticket=" in page.evaluate("sockets[0].url")


def test_where_sockets_are_blocked_a_tab_polls(open_app, person):
    page = open_app(script="window.WebSocket = class extends WebSocket { constructor(url) { super(url + 0); } };")
    polls = polls_of(page)
    until(page, lambda: len(polls) > 1)

    person.new_agent("Ada").send_message(body="Polled")

    expect(row(page, "Polled")).to_be_visible()


def test_a_tab_misses_nothing_across_a_restart_and_listens_again(open_app, tmp_path):
    with Server(tmp_path / "own") as server:
        page, agent = open_app(link=server.link, script=WATCH_SOCKETS), server.person.new_agent("Ada")
        is_listening(page)

        server.restart()
        agent.send_message(body="Meanwhile")

        expect(row(page, "Meanwhile")).to_be_visible()
        is_listening(page)
        assert page.evaluate("sockets.length") > 1


def test_a_tab_that_wakes_from_sleep_finds_what_it_slept_through(open_app, person):
    page = open_app(script=WATCH_SOCKETS)
    is_listening(page)
    page.evaluate("() => { sockets[0].onmessage = null; }")
    person.new_agent("Ada").send_message(body="Overnight")

    page.evaluate("() => { const now = Date.now; Date.now = () => now() + 8 * 3600_000; }")

    expect(row(page, "Overnight")).to_be_visible()


def test_what_arrives_while_a_thread_is_opening_is_shown(open_app, person, agent):
    sent = person.assign(agent, "First")
    page = open_app()
    held = holding(page, "**/app/fragments/threads/*")
    page.locator(".row .title").click()
    [opening] = until(page, lambda: held)
    stale = opening.fetch()

    with page.expect_response("**/app/fragments/list*"):
        agent.reply(sent, "Second")
    page.route("**/app/fragments/threads/*", lambda route: route.continue_())
    opening.fulfill(response=stale)

    expect(page.locator(".post .prose")).to_have_text(["Second", "First"])
