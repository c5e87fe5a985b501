"""Every command in the README, run as it is written."""

import json
import re
import shlex
import shutil
import signal
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import browser, open_app, playwright  # noqa: F401
from tests.fakes.loopback import Fake
from tests.support.actor import eventually
from tests.support.box import TEMPLATE
from tests.support.browser import button
from tests.support.mcp_client import started
from tests.support.server import Server, environment

pytestmark = pytest.mark.slow

SERVE, DEMO, DEPLOY = "scripts/serve --dir ~/my-repo", "scripts/serve --demo", "scripts/deploy"
CONNECT = ".venv/bin/threadbox connect claude --install"


def words(command):
    program, *arguments = shlex.split(command)
    return [TEMPLATE.root / program, *arguments]


@contextmanager
def running(command, **variables):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(words(command), env=environment(**variables), **options) as process:
        try:
            yield process
        finally:
            process.kill()


def test_these_are_all_its_commands():
    readme = (TEMPLATE.root / "README.md").read_text(encoding="utf-8")

    commands = {each.strip() for each in re.findall(r"(?:^|`)((?:scripts|\.venv)/[^`#\n]+)", readme, re.MULTILINE)}

    assert commands == {SERVE, CONNECT, DEMO, DEPLOY, "scripts/test --all"}


def test_serve_says_what_to_install_and_connect_needs_no_flags(tmp_path):
    repository = ["git", "-C", tmp_path / "my-repo", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    (tmp_path / "my-repo").mkdir()
    with running(serve := SERVE.replace("~", str(tmp_path)), HOME=str(tmp_path)) as refused:
        assert ("need a git repository" in refused.stdout.read(), refused.wait()) == (True, 2)
    for step in (["init", "--quiet"], ["commit", "--quiet", "--allow-empty", "--message=Begin"]):
        subprocess.run([*repository, *step], check=True)
    (tmp_path / "bin").mkdir()
    for program in ("git", "dirname", "cat", "cksum", "grep"):
        (tmp_path / "bin" / program).symlink_to(shutil.which(program))
    home = {"HOME": str(tmp_path), "PATH": str(tmp_path / "bin")}

    with Server(tmp_path / ".threadbox", command=words(serve), **home) as server:
        assert "Claude Code: npm install" in server.output
        with running(CONNECT, **home) as connect:
            assert connect.wait() == 0
        entry = json.loads((tmp_path / ".claude.json").read_text())["mcpServers"]["threadbox"]
        with started([entry["command"], *entry["args"]], home) as mcp:
            asked = mcp.call("send_message", questions=[{"prompt": "Go on?"}])
        eventually(lambda: server.person.section(asked) == "waiting")


def test_the_demo_fills_every_section_once_and_its_agent_goes_from_a_request_to_a_merge(tmp_path, open_app):  # noqa: F811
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
        page.locator(".changes-bar").click(), button(page.locator("#changes"), "Merge…").click()
        button(page, "Merge into main").click()

        eventually(lambda: "- Sell hats" in (tmp_path / ".threadbox-work/demo-shop/wishes.md").read_text(), 60)


class SignedOut(Fake):
    def answer(self, request):
        assert b"Action=GetCallerIdentity" in request.body
        return 403, b"<ErrorResponse><Error><Code>ExpiredToken</Code></Error></ErrorResponse>"


def test_deploy_checks_the_account_before_it_builds():
    with SignedOut() as aws, running(DEPLOY, AWS_ENDPOINT_URL=aws.url) as deploy:
        printed = deploy.stdout.read()

        assert (deploy.wait(), "ExpiredToken" in printed, "Building" in printed) == (1, True, False)
