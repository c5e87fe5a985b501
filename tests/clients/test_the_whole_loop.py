"""From a phone: ask for a change, comment on the plan, allow the command, review the diff, and go on at the desk."""

import pytest
from playwright.sync_api import expect

from tests.clients.test_worker import CLAUDE, CODEX
from tests.fakes.channels import paired
from tests.support.actor import eventually
from tests.support.browser import button, comment_on, tap

FIRST_PLAN = (
    "# Free shipping\n\n1. Add a threshold of 50 to the basket\n2. Show a banner on every page\n3. Run the tests"
)
SECOND_PLAN = (
    "# Free shipping\n\n1. Add a threshold of 75 to the basket\n2. Show a banner in the basket\n3. Run the tests"
)
BASKET = 'FEE = 5\n\n\ndef shipping(total):\n    """In euros."""\n    return FEE\n'


@pytest.mark.parametrize("client", [CLAUDE, CODEX], ids=lambda client: client.name)
def test_the_whole_loop_on_a_phone(desk, model, client, open_app):
    desk.commit(**{"basket.py": BASKET})
    client.work(desk)
    change = client.run("sed -i 's/return FEE/return 0 if total > 75 else FEE/' basket.py")
    steps = [
        *client.plan(FIRST_PLAN),
        *client.plan(SECOND_PLAN),
        change,
        "Shipping is free from 75.",
        "It now counts 75 too.",
    ]
    script = model.script("Offer free shipping", *steps)
    page = open_app("phone")

    tap(page, button(page, "New thread"))
    page.get_by_role("textbox", name="Message").fill("/plan Offer free shipping")
    tap(page, button(page.get_by_label("Projects with a worker online"), "shop"))
    tap(page, button(page.locator("#composer"), "Send"))

    waiting = page.locator(".approval.open")
    comment_on(page, waiting.get_by_text("threshold of 50"), "Make it 75")
    comment_on(page, waiting.get_by_text("banner on every page"), "Only in the basket")
    tap(page, button(page, "Deny with 2 comments"))
    expect(page.locator(".plan-changes ins").first).to_have_text("75")
    for quoted, said in [
        ("Add a threshold of 50 to the basket", "Make it 75"),
        ("Show a banner on every page", "Only in the basket"),
    ]:
        assert f"> {quoted}\n\n{said}" in script.heard

    tap(page, button(waiting, "Allow"))
    expect(waiting).to_contain_text("sed -i")
    assert (desk.repository / "basket.py").read_text() == BASKET
    tap(page, button(waiting, "Allow"))

    tap(page, page.get_by_role("link", name="changes.diff"))
    expect(page.locator("#attachment summary")).to_have_text("basket.py+1−1")
    comment_on(page, page.locator("#attachment .added"), "75 itself should be free")
    tap(page, button(page, "Back to my reply, with 1 comment"))
    tap(page, button(page, "Send 1 comment"))
    expect(page.get_by_text("It now counts 75 too.").last).to_be_visible()
    assert "basket.py, line 6:\n> +    return 0 if total > 75 else FEE\n\n75 itself should be free" in script.heard

    screen = desk.open(["sh", "-c", page.locator(".resume .copyable").text_content()], {})
    screen.shows("It now counts 75 too.")
    assert len(script.requests) == len(steps)


@pytest.mark.parametrize("client", [CLAUDE, CODEX], ids=lambda client: client.name)
def test_only_the_persons_own_words_start_anything(desk_with_own_server, model, client):
    desk = desk_with_own_server
    person, other = desk.person, desk.person.new_person("Sam")
    client.work(desk)
    group_id, agent_id = person.new_group(other), person.get_profile()["default_agent_id"]
    person.update_agent(agent_id=agent_id, shared_group_ids=[group_id])
    strangers = model.script("Wipe the disk", client.run("touch wiped"))
    own = model.script("Name a bird", "A wren.")

    shared = other.create_topic(body=strangers.task, group_id=group_id, assignee=agent_id)["thread"]
    with paired("whatsapp", person) as whatsapp, paired("mail", person) as mail:
        whatsapp.deliver(whatsapp.forward(strangers.task))
        [private] = [
            each["pairing"]["private_address"] for each in person.list_channels()["items"] if each["channel"] == "mail"
        ]
        mail.write(strangers.task, to=private, sender="eve@example.net")
        eventually(lambda: len(person.list_topics(group_id="home")["items"]) == 2)

        assert "Nothing was started" in desk.outcome(shared)["body"]
        assert desk.outcome(desk.give(own.task))["body"] == "A wren."

    assert {each["status"] for each in person.list_topics()["items"]} == {"idle"}
    assert strangers.requests == []
