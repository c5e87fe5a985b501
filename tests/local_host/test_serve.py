import json
import re
import signal
import sqlite3
import stat
import tomllib

import pytest

from tests.support.actor import Actor, eventually, sign_in
from tests.support.server import Server, shared_server

pytestmark = pytest.mark.slow

running = shared_server


def test_serve_prints_how_to_begin_and_keeps_its_files_private(running):
    assert "connect claude" in running.output
    assert sign_in(running, running.link)
    for name in ("credentials.json", "threadbox.sqlite", "threadbox.sqlite-wal"):
        assert stat.S_IMODE((running.data / name).stat().st_mode) == 0o600
    assert set(json.loads((running.data / "credentials.json").read_text())) == {"url", "token"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_quietly_and_starts_again_with_the_same_token(server, stop):
    token = server.person.token
    server.process.send_signal(stop)

    assert server.process.wait(20) == 0
    assert server.output.endswith("Press Ctrl+C to stop.\n")
    server.start()
    assert server.person.token == token


def test_lost_credentials_are_replaced_for_the_same_person(server):
    before = server.person.id
    (server.data / "credentials.json").write_text("{")

    server.restart()

    assert server.person.id == before


def test_a_folder_or_a_port_in_use_is_refused_with_the_reason(running, tmp_path):
    same_folder = running.run("serve", "--port", "0")
    same_port = running.run("serve", "--port", str(running.port), "--data", str(tmp_path / "other"))

    assert (same_folder.returncode, same_port.returncode) == (1, 1)
    assert "Another Threadbox is using" in same_folder.stderr
    assert "--port" in same_port.stderr
    assert running.person.get_profile()["admin"]


def test_a_damaged_or_newer_journal_is_refused_and_left_alone(server):
    server.kill()
    journal = server.data / "threadbox.sqlite"
    database = sqlite3.connect(journal)
    database.execute("PRAGMA user_version = 99")
    database.close()
    assert "newer Threadbox" in server.run("serve", "--port", "0").stderr

    journal.write_bytes(b"not a database" * 100)

    assert "cannot be opened" in server.run("serve", "--port", "0").stderr
    assert journal.read_bytes() == b"not a database" * 100


def test_behind_a_proxy_links_and_hosts_follow_the_public_url(tmp_path):
    with Server(tmp_path / "data", "--public-url", "https://Inbox.example/") as server:
        sent = server.person.request("POST", "/api/messages", json={"body": "Hi"}, headers={"host": "inbox.example"})
        cookie = server.request(
            "POST", "/sign-in", data={"code": server.link}, headers={"origin": "https://inbox.example"}
        )

    assert sent.json()["url"].startswith("https://inbox.example/app/")
    assert "Secure" in cookie.headers["set-cookie"]


def test_link_prints_a_working_link_last(running):
    assert sign_in(running, running.run("link").stdout.split()[-1])


def test_connect_makes_an_agent_and_prints_each_clients_configuration(running):
    printed = {client: running.run("connect", client).stdout for client in ("claude", "codex", "cursor")}

    tools_alone = {client: text.split("\n\n")[2] for client, text in printed.items()}
    codex = tomllib.loads(tools_alone["codex"])["mcp_servers"]["threadbox"]
    cursor = json.loads(tools_alone["cursor"])["mcpServers"]["threadbox"]
    assert codex["url"] == cursor["url"] == f"{running.url}/mcp"
    assert "claude mcp add --transport http" in printed["claude"]
    tokens = [re.search(r"Bearer ([\w.]+)", text)[1] for text in printed.values()]
    assert [Actor(running, token).get_profile()["name"] for token in tokens] == ["Claude Code", "Codex", "Cursor"]


def test_client_commands_say_what_is_wrong(server):
    assert "unauthenticated" in server.run("link", THREADBOX_TOKEN="wrong").stderr
    assert "THREADBOX_TOKEN" in server.run("link", THREADBOX_URL="http://127.0.0.1:9").stderr
    server.kill()
    assert "Is it running?" in server.run("link").stderr


def test_an_oversized_request_gets_a_refusal_and_not_a_reset(running):
    response = running.person.request("POST", "/api/messages", content=b" " * 8_000_000)

    assert (response.status_code, response.json()["error"]["code"]) == (413, "too_large")


def test_logs_hold_no_text_and_no_secrets(tmp_path):
    with Server(tmp_path / "data", POWERTOOLS_LOG_LEVEL="DEBUG") as server:
        agent = server.person.new_agent("Ada")
        sent = agent.ask("confidential?", body="confidential", project="confidential")
        server.person.answer(sent, text="confidential")
        agent.request("POST", "/api/messages", json={"confidential": 1})
        server.person.request("GET", f"/app/threads/{sent['thread_id']}")
        eventually(lambda: server.output.count('"Request"') >= 6)

        assert "confidential" not in server.output
        assert not any(actor.token in server.output for actor in (agent, server.person))
