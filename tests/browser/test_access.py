"""Giving and taking access in Settings and on the consent page."""

from playwright.sync_api import expect

from tests.support.actor import Actor, eventually
from tests.support.browser import button, outcome
from tests.support.machines import begin_login, collect
from tests.support.oauth import App


def answering(page, *answers):
    """The browser's own questions get these answers in turn. Returns the list of what they asked."""
    asked, left = [], list(answers)
    page.on(
        "dialog", lambda dialog: (asked.append(dialog.message), dialog.accept() if left.pop(0) else dialog.dismiss())
    )
    return asked


def test_a_machine_is_allowed_by_its_code_and_revoked_with_its_agents(open_app, server, person):
    code = begin_login(server, "Build <box>")
    page = open_app("phone", at="/app/settings#machines")
    asked = answering(page, True)

    page.get_by_label("The code that it shows").fill(f" {code.lower()} ")
    button(page, "Continue").tap()
    expect(page.get_by_role("dialog")).to_contain_text("It calls itself Build <box>.")
    button(page.get_by_role("dialog"), "Allow").tap()
    worker = Actor(server, eventually(lambda: collect(server, code).json()["token"])).new_agent("Cy")
    expect(page.get_by_role("region", name="Machines")).to_contain_text("Cy")
    button(page, "Revoke the machine Build <box>").tap()

    expect(page.get_by_role("region", name="Machines")).not_to_contain_text("Build <box>")
    assert "Its agents end with it" in asked[0]
    assert worker.request("GET", "/api/profile").status_code == 401


def test_restricting_an_agent_says_what_ends_and_one_token_is_revoked_alone(open_app, person, agent):
    question = agent.ask("Ship it?", body="The release")
    person.new_group(name="Platform"), person.create_token(agent_id=agent.id, label="Old laptop")
    page = open_app(at="/app/settings")
    asked, agents = answering(page, False, True), page.get_by_role("region", name="Agents")
    agents.locator("summary").click()

    agents.get_by_label("Restrict it to groups").check()
    agents.get_by_role("group", name="Its groups").get_by_label("Platform").check()
    with page.expect_event("dialog"):
        button(agents, "Save").click()
    button(agents, "Revoke token Old laptop").click()

    expect(agents).not_to_contain_text("Old laptop")
    assert "Its open questions are withdrawn in “The release”." in asked[0]
    assert "Ada keeps its other" in asked[1]
    assert agent.question(question)["state"] == "open"


def test_a_group_is_renamed_and_an_admin_gives_a_link_and_recovers_a_group(open_app, server):
    admin = server.person
    kim, lee = admin.new_person("Kim"), admin.new_person("Lee")
    group_id = kim.new_group(name="Kim’s own")
    admin.remove_person(person_id=kim.id)
    page = open_app(link=admin.create_sign_in_link()["link"], at="/app/settings")

    button(page, "Find such groups").click()
    button(page.get_by_role("dialog").locator("li", has_text="Kim’s own"), "Recover").click()
    expect(outcome(page)).to_contain_text("Recovered: Kim’s own")
    page.reload()
    group = page.get_by_role("region", name="Groups").locator("details", has_text="Kim’s own")
    group.locator("summary").click()
    expect(group).to_contain_text("The last member cannot leave.")
    group.get_by_label("Group name").fill("Ours")
    button(group, "Rename").click()
    expect(outcome(page)).to_contain_text("Renamed")
    page.get_by_role("region", name="People").locator("summary", has_text="Lee").click()
    button(page, "New sign-in link for Lee").click()

    expect(page.get_by_role("dialog")).to_contain_text("Give this to Lee")
    assert {each["id"]: each["name"] for each in admin.get_profile()["groups"]}[group_id] == "Ours"
    assert [each["kind"] for each in lee.list_inspections()["items"]] == ["sign_in_link"]


def test_the_consent_page_gives_only_what_is_ticked(open_app, person):
    back = f"{person.place.url}/health"
    page = open_app("phone", at=App(person, redirect_uris=[back]).address(redirect_uri=back))
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(0)

    page.get_by_label("Let it read all my threads").check()
    button(page, "Allow").tap()

    page.wait_for_url(f"{back}?*")
    [agent] = person.list_agents()["items"]
    assert (agent["may_read_all"], agent["may_start_work"]) == (True, False)
