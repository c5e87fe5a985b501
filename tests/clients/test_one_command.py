"""From a fresh clone and an empty home, by one command, to a merged change."""

import shutil
import signal
import subprocess

from playwright.sync_api import expect

from tests.clients.desk import bash
from tests.support.actor import eventually
from tests.support.browser import button
from tests.support.checkout import fresh_copy, path_without_uv
from tests.support.server import Server
from threadbox_deploy.tools import UV


def test_serve_finds_the_clients_opens_the_app_and_a_first_task_is_merged(desk, model, open_app, tmp_path):
    desk.set_up_claude(), desk.commit(README="A shop")
    desk.git("config", "user.name", "Test"), desk.git("config", "user.email", "test@example.org")
    desk.write(".claude/settings.json", '{"permissions": {"defaultMode": "default"}}')
    (programs := tmp_path / "bin").mkdir()
    (programs / "claude").symlink_to(shutil.which("claude", path=desk.env["PATH"]))
    browser = desk.write("browser", f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o755)
    script = model.script("Paint the shop", bash("echo red > paint"), "It is red.")
    (programs / "uv").symlink_to(UV)
    packages = {"UV_OFFLINE": "1", "UV_CACHE_DIR": subprocess.check_output([UV, "cache", "dir"], text=True).strip()}
    variables = desk.env | packages | {"BROWSER": str(browser), "PATH": f"{programs}:{path_without_uv()}"}
    serve = fresh_copy(tmp_path / "clone") / "scripts/serve"
    command = ["env", "-i", *(f"{name}={value}" for name, value in variables.items()), serve]

    with Server(desk.home / ".threadbox", "--dir", desk.repository, command=command) as server:
        assert "Installing Threadbox" in server.output
        assert ("Claude Code takes tasks" in server.output, "Codex takes" in server.output) == (True, False)
        page = open_app(
            link=eventually(lambda: [each.read_text() for each in tmp_path.glob("opened")][:1] or None)[0].strip()
        )
        eventually(lambda: server.person.list_workers()["items"], 60), page.reload()
        button(page, "Write a task").click()
        page.get_by_role("textbox", name="Message").fill(script.task)
        button(page.locator("#composer"), "Send").click()
        button(page.locator(".approval.open"), "Allow").click(timeout=60_000)
        expect(page.locator(".post", has_text="It is red.")).to_be_visible(timeout=60_000)
        page.locator(".changes-bar").click(), button(page.locator("#changes"), "Merge…").click()
        page.get_by_role("button", name="Merge into").click()
        eventually((desk.repository / "paint").exists, 60)

        server.process.send_signal(signal.SIGINT)

        assert (server.process.wait(30), desk.processes("threadbox_cli")) == (0, [])
    assert (desk.home / ".claude/settings.json").read_text() == '{"permissions": {"defaultMode": "default"}}'
