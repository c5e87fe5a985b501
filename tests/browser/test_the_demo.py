import signal

import pytest
from playwright.sync_api import expect

from tests.application.test_readme import DEMO, words
from tests.support.actor import eventually
from tests.support.browser import button
from tests.support.server import Server

pytestmark = pytest.mark.slow


def test_the_demo_fills_every_section_once_and_its_agent_goes_from_a_request_to_a_merge(tmp_path, open_app):
    with Server(tmp_path / "data", command=words(DEMO), HOME=str(tmp_path)) as server:
        first = server.person.list_inbox()
        eventually(lambda: server.person.list_workers()["items"], 60)
        server.process.send_signal(signal.SIGINT), server.process.wait(30), server.start()
        assert all(section["items"] for section in first["sections"])
        assert server.person.list_inbox() == first

        page = open_app(link=server.link)
        button(page, "New thread").click()
        page.get_by_role("textbox", name="Message").fill("Sell hats")
        button(page.get_by_label("Projects with a worker online"), "demo-shop").click(timeout=60_000)
        button(page.locator("#composer"), "Send").click()
        for shown in ("- Sell hats", "cat wishes.md"):
            button(page.locator(".approval.open", has_text=shown), "Allow").click(timeout=60_000)
        expect(page.locator(".post", has_text="Your wish is on the list")).to_contain_text("scripted", timeout=60_000)
        expect(page.locator(".changes-bar")).to_contain_text("Ready to review")
        expect(page.locator("details.quiet > summary")).to_contain_text("Has changes to review")
        page.locator(".changes-bar").click(), button(page.locator("#changes"), "Merge…").click()
        button(page, "Merge into main").click()

        expect(page.locator(".post", has_text="Merged into")).to_be_attached(timeout=60_000)
        assert "- Sell hats" in (tmp_path / ".threadbox-work/demo-shop/wishes.md").read_text()
