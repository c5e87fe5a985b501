"""Work that cannot go on, and decisions that no agent has."""

from playwright.sync_api import expect

from tests.support.browser import button, card, outcome, row, tap, until


def test_a_failed_round_is_retried_or_dismissed_from_its_row(open_app, person, agent, screen):
    for title in ("Paint", "Sand"):
        person.assign(agent, title)
        agent.finish(agent.claim(), body="The disk is full.", failed=True)
    page = open_app(screen)
    expect(page.locator(".section.stopped .row")).to_contain_text(["The disk is full."] * 2)

    tap(page, button(row(page, "Sand"), "Dismiss"))
    expect(outcome(page)).to_contain_text("Dismissed the failure in “Sand”.")
    expect(page.locator(".stopped-work")).to_have_count(1)
    tap(page, button(row(page, "Paint"), "Retry"))

    assert until(page, agent.claim)["thread"]["title"] == "Paint"
    expect(page.locator(".stopped-work")).to_have_count(0)


def test_a_cut_is_shown_with_its_remedy_and_a_queued_thread_says_what_it_is_behind(open_app, person, agent):
    agent.announce_worker(worker="laptop")
    person.assign(agent, "Paint")
    round = agent.claim()
    page = open_app(at=person.assign(agent, "Sand")["url"])
    expect(page.locator("#thread-work")).to_contain_text(
        "It has 1 other thread under way. This starts when it has room."
    )

    agent.extend_work(round_id=round["round_id"], give_back=True)

    expect(row(page, "Paint")).to_contain_text("It goes on once a worker runs and has room.")


def test_a_card_says_that_no_agent_has_its_decision_until_one_does(open_app, person, agent):
    asked = agent.ask_to_run(question={"lease_seconds": 600})
    page = open_app(at=asked["url"])

    button(page.locator(".posts"), "Allow").click()

    expect(card(page, "May I?").get_by_text("No agent has received this")).to_be_visible()
    agent.keep_asking(post_id=asked["post_id"])
    expect(card(page, "May I?")).not_to_contain_text("No agent")
