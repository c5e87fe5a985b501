import pytest
from playwright.sync_api import expect

from tests.support.actor import Actor
from tests.support.checkout import fresh_copy, path_without_uv
from tests.support.mcp_client import connected
from tests.support.server import Server

pytestmark = pytest.mark.slow


def test_from_a_fresh_copy_an_agent_asks_a_click_answers_and_the_agent_gets_the_answer(tmp_path, open_app):
    checkout = fresh_copy(tmp_path / "a checkout")
    question = {"prompt": "Deploy now?", "options": ["Ship it", "Wait"], "stopped": True}

    with Server(tmp_path / "data", command=[checkout / "scripts/serve"], PATH=path_without_uv()) as server:
        page = open_app(link=server.link, steady=None)
        page.get_by_role("button", name="Connect an agent").click()
        page.get_by_role("button", name="Create agent").click()
        configuration = page.locator("#connect pre")
        expect(configuration).to_contain_text(f"{server.url}/mcp")
        agent = Actor(server, configuration.inner_text().split()[-1].strip('"'))
        page.keyboard.press("Escape")
        page.mouse.move(0, 0)

        with connected(agent) as mcp:
            sent = mcp.call("send_message", body="The release is ready.", questions=[question])
            waiting = mcp.start("wait_for_reply", thread_id=sent["thread_id"], cursor=sent["cursor"])
            stopped = page.locator("details", has=page.get_by_role("heading", name="Stopped on you"))
            expect(stopped).to_contain_text("Deploy now?")
            assert not waiting.done()
            stopped.get_by_role("button", name="Ship it").click()
            reply = waiting.result(timeout=20).structured_content

        assert (reply["status"], reply["reply"]["answers"][0]["choices"]) == ("replied", ["Ship it"])
        page.mouse.move(0, 0)
        expect(page.locator("details.quiet")).to_contain_text("Agent has it")
