"""connect --install, disconnect and doctor."""

import json
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.fakes.loopback import Fake
from tests.support.actor import Actor, refused

SETTINGS = {
    "claude": {".claude/settings.json": '{\n  "model": "opus" // mine\n}\n', ".claude.json": '{"numStartups": 3}'},
    "codex": {".codex/config.toml": '# Mine\nmodel = "x"\n', ".codex/hooks.json": '{"hooks": {}}'},
    "cursor": {".cursor/mcp.json": '{"mcpServers": {"other": {"url": "x"}}}'},
}


def connection(laptop, client="claude"):
    return json.loads((laptop.home / f".{client}/threadbox/connection.json").read_text())


def program(laptop, name, version):
    laptop.write(f"bin/{name}", f"#!/bin/sh\necho {version}\n").chmod(0o755)
    laptop.env["PATH"] += f":{laptop.home}/bin"


@pytest.mark.parametrize("client", SETTINGS)
@pytest.mark.parametrize("is_new", [True, False], ids=["an empty home", "settings of their own"])
def test_it_names_what_it_changed_is_harmless_twice_and_is_undone_exactly(laptop, person, client, is_new):
    for name, text in {} if is_new else SETTINGS[client].items():
        laptop.write(name, text)
    before = laptop.files()

    printed = laptop.connect(client)

    installed, token = laptop.files(), connection(laptop, client)["token"]
    assert all(str(laptop.home / name) in printed for name in SETTINGS[client])
    holders = {name for name, content in installed.items() if token.encode() in content}
    assert holders == {f".{client}/threadbox/connection.json"}
    assert (token in printed, (laptop.home / f".{client}/threadbox/connection.json").stat().st_mode & 0o777) == (
        False,
        0o600,
    )
    assert "No file needed changing" in laptop.connect(client)
    assert (laptop.files(), len(person.list_agents()["items"])) == (installed, 1)

    assert "revoked" in laptop.threadbox("disconnect", client).stdout
    assert laptop.files() == before
    with refused("unauthenticated"):
        Actor(person.place, token).get_profile()
    assert "No file was changed" in laptop.threadbox("disconnect", client).stdout


def test_one_file_that_cannot_be_parsed_stops_it_before_anything_is_made(laptop, person):
    laptop.write(".claude.json", '{"numStartups": 3')
    before = laptop.files()

    done = laptop.threadbox("connect", "claude", "--install")

    assert (done.returncode, ".claude.json" in done.stderr, laptop.files()) == (1, True, before)
    assert person.list_agents()["items"] == []


def test_without_install_no_file_is_changed(laptop):
    printed = laptop.threadbox("connect", "claude").stdout
    assert laptop.threadbox("connect", "claude", "--grace", 1).returncode == 2
    assert (laptop.files(), "claude mcp add" in printed) == ({}, True)

    laptop.connect("claude")

    for name in (".claude/settings.json", ".claude.json"):
        assert f"{laptop.home / name}:\n\n{(laptop.home / name).read_text()}" in printed


def test_a_hook_that_is_left_over_in_somebodys_settings_blocks_nothing(laptop):
    assert laptop.threadbox("hook", "--data", "anywhere").returncode == 0


def test_running_it_again_keeps_what_was_chosen_and_replaces_a_revoked_agent(laptop, person):
    laptop.connect("claude", "--grace", 3)
    laptop.connect("claude", "--name", "Desk")
    [agent] = person.list_agents()["items"]
    person.revoke_agent(agent_id=agent["id"])

    laptop.connect("claude")

    assert (agent["name"], connection(laptop)["grace_seconds"]) == ("Desk", 3)
    assert Actor(person.place, connection(laptop)["token"]).id != agent["id"]


def test_a_link_into_dotfiles_stays_a_link_and_gets_no_token(laptop):
    for client, name in [("claude", "settings.json"), ("cursor", "mcp.json")]:
        target = laptop.write(laptop.repository / name, "{}")
        (laptop.home / f".{client}").mkdir()
        (laptop.home / f".{client}" / name).symlink_to(target)

    laptop.connect("claude")
    laptop.connect("cursor")

    assert (laptop.home / ".claude/settings.json").is_symlink()
    assert "PermissionRequest" in (laptop.repository / "settings.json").read_text()
    assert ("threadbox" in target.read_text(), connection(laptop, "cursor")["token"] in target.read_text()) == (
        True,
        False,
    )


def test_settings_that_ask_a_program_for_the_token_are_brought_up_to_date(laptop):
    laptop.connect("claude")
    installed, folder = laptop.files(), laptop.home / ".claude/threadbox"
    helper = [sys.executable, "-E", "-P", "-m", "threadbox_cli.hooks", "headers", str(folder)]
    server = {"type": "http", "url": "http://127.0.0.1/mcp", "headersHelper": shlex.join(helper)}
    laptop.write(".claude.json", {"mcpServers": {"threadbox": server}})

    assert "connect --install again" in subprocess.run(helper, capture_output=True, text=True).stderr
    laptop.connect("claude")
    assert json.loads(laptop.files()[".claude.json"]) == json.loads(installed[".claude.json"])


def test_it_follows_the_clients_own_setting_for_its_folder(laptop):
    laptop.threadbox("connect", "claude", "--install", CLAUDE_CONFIG_DIR=str(laptop.home / "work stuff"))

    assert {name for name in laptop.files() if "threadbox/" not in name} == {
        "work stuff/settings.json",
        "work stuff/.claude.json",
    }


def failures(laptop, **variables):
    done = laptop.threadbox("doctor", **variables)
    found = [line.removeprefix("FAIL").strip() for line in done.stdout.splitlines() if line.startswith("FAIL")]
    assert done.returncode == bool(found), done.stderr
    return dict(line.split(": ", 1) for line in found)


def test_doctor_needs_no_terminal_beside_a_worker_and_names_one_that_work_waits_for(laptop, person):
    worker = laptop.work("--", "cat")
    assert failures(laptop) == {}
    worker.terminate(), worker.wait(20)
    assert failures(laptop) == {}

    laptop.give("Hello")

    assert "work waits for it" in failures(laptop)["Worker for cat"]


def test_doctor_sends_a_workers_token_to_no_other_server(laptop):
    laptop.work("--", "cat")
    [token] = [each.read_text() for each in (laptop.home / ".threadbox/agents").iterdir()]

    class Elsewhere(Fake):
        def answer(self, request):
            heard.append(repr(request.headers))
            return 401, {"error": {"code": "unauthenticated", "message": "Unknown."}}

    heard = []
    with Elsewhere() as elsewhere:
        failures(laptop, THREADBOX_URL=elsewhere.url, THREADBOX_TOKEN="another")

    assert ("another" in str(heard), token in str(heard)) == (True, False)


def test_doctor_names_each_failure_with_its_remedy(laptop, person):
    assert "connect claude --install" in failures(laptop)["Clients"]
    laptop.connect("claude")
    assert "not on PATH" in failures(laptop)["Claude Code version"]
    program(laptop, "claude", "2.1.40")
    assert "Update it" in failures(laptop)["Claude Code version"]
    program(laptop, "claude", "10.0.0")
    assert failures(laptop) == {}
    assert "Unset it" in failures(laptop, THREADBOX_HOOKS="off")["Claude Code hooks"]
    assert "refuses your token" in failures(laptop, THREADBOX_TOKEN="wrong")["Server"]

    laptop.write(".claude/settings.json", {"disableAllHooks": True})
    person.revoke_agent(agent_id=connection(laptop)["agent_id"])

    assert list(failures(laptop)) == ["Claude Code token", "Claude Code settings", "Claude Code hooks"]


def test_it_says_that_claude_code_skips_settings_with_comments(laptop):
    laptop.write(".claude/settings.json", "{} // mine")

    assert "plain JSON" in laptop.connect("claude")
    assert "plain JSON" in failures(laptop)["Claude Code hooks"]


@pytest.mark.parametrize("client", ["claude", "codex"])
def test_entries_that_came_with_dotfiles_are_removed_too(laptop, client):
    laptop.connect(client)
    shutil.rmtree(laptop.home / f".{client}/threadbox")
    laptop.connect(client)

    laptop.threadbox("disconnect", client)

    assert [name for name, content in laptop.files().items() if b"threadbox" in content] == []
