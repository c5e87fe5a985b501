"""What a released `threadbox` command left on a machine goes on working."""

import json
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.fakes import acp_agent
from tests.support.acp_worker import conversations, words
from tests.support.actor import eventually
from tests.support.installed_hooks import TOUCH, Hooks, output_of
from tests.support.laptop import Laptop
from tests.support.mcp_client import started
from tests.support.server import Server

pytestmark = pytest.mark.slow


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*-*.zip")), ids=lambda path: path.stem)
def laptop(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    with Server(tmp_path / "data") as server, closing(Laptop(server.person)) as laptop:
        shutil.copytree(tmp_path / "home", laptop.home, dirs_exist_ok=True)
        for path in [*laptop.home.rglob("*.*"), *server.data.glob("conversations/*/*/facts.json")]:
            if path.is_file():
                text = path.read_text().replace("@PYTHON@", sys.executable).replace("@ROOT@", str(laptop.root))
                path.write_text(text.replace("@URL@", server.url))
        yield laptop


def test_its_worker_keeps_its_agent_and_its_conversation(laptop, tmp_path):
    thread = json.loads((tmp_path / "known.json").read_text())["workers_thread"]
    laptop.write("bin/painter", f"#!/bin/sh\nexec {sys.executable} -P {acp_agent.__file__}\n").chmod(0o755)
    laptop.work("--data", tmp_path / "data", "--acp", "--", laptop.home / "bin/painter")

    laptop.person.reply(thread, "Thanks")

    assert laptop.outcome(thread, 2)["body"] == "Got nothing"
    assert ["Please run", "Thanks"] in [[*map(words, each)] for each in conversations(laptop)]


def test_its_hooks_and_its_mcp_server_work_and_are_brought_up_to_date(laptop):
    person = laptop.person
    with closing(Hooks(laptop, installed=True)) as hooks:
        hooks.run("UserPromptSubmit", prompt="From an older installation")
        waiting = hooks.fire("PermissionRequest", **TOUCH)
        [row] = eventually(lambda: [each for each in person.rows() if each["title"] == "From an older installation"])
        person.answer(laptop.request_in(row), "Allow")
        assert output_of(waiting)["decision"] == {"behavior": "allow"}
    entry = json.loads((laptop.home / ".claude.json").read_text())["mcpServers"]["threadbox"]
    with started([entry["command"], *entry["args"]], laptop.env) as mcp:
        assert mcp.call("get_profile")["name"] == "Claude Code"
    command = json.loads((laptop.home / ".codex/hooks.json").read_text())["hooks"]["PreToolUse"][0]["hooks"][0]
    call = {"tool_name": "mcp__threadbox__read_thread", "tool_input": {}, "hook_event_name": "PreToolUse"}
    event = json.dumps({"session_id": "one", "cwd": str(laptop.repository), **call})
    assert '"agent_session": "one"' in subprocess.check_output(command["command"], shell=True, input=event, text=True)

    agents = person.every("list_agents")
    for client in ("claude", "codex"):
        assert ["No file needed changing" in laptop.connect(client) for _ in range(2)] == [False, True]
    assert person.every("list_agents") == agents
