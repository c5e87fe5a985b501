import os
import re
import signal
import subprocess
import sys

from tests.clients.desk import CODEX_ASKS, hears, shell
from tests.fakes.scripted_model import Use
from tests.support.actor import eventually
from tests.support.laptop import ending_of, open_request, post_saying
from tests.support.screen import ENTER


def test_a_reply_arrives_as_its_users_message_and_is_answered_in_the_thread(desk, model):
    desk.connect("codex", "--grace", 0)
    script = model.script("Build it", shell("touch built"), "It is built.", shell("touch tagged"), "It is tagged.")
    screen = desk.codex(script)
    desk.person.answer(open_request(desk.person), "Allow")
    finished = post_saying(desk.person, "It is built.")

    desk.person.reply(finished, "Now tag it")
    desk.person.answer(open_request(desk.person), "Allow")

    assert post_saying(desk.person, "It is tagged.")["thread_id"] == finished["thread_id"]
    typed = [each["content"][0]["text"] for each in script.requests[-1] if each.get("role") == "user"]
    assert typed.count("Now tag it") == 1
    screen.shows("Now tag it")


def test_its_own_question_is_answered_and_its_plan_is_posted(desk, model):
    desk.connect("codex", "--grace", 0)
    options = [{"label": label, "description": f"About {label}"} for label in ("Red", "Green")]
    question = {"id": "colour", "header": "Colour", "question": "Which colour?", "options": options}
    plan = "<proposed_plan>\n# Paint it green\n</proposed_plan>"
    script = model.script("Paint it", "Paint what?", Use("request_user_input", {"questions": [question]}), plan)
    # Only after a first turn, since a mode that is chosen while Codex starts can be undone by that start.
    screen = desk.codex(script)
    screen.shows("Worked for")
    screen.say("/plan The door")
    asked = open_request(desk.person)
    assert asked["questions"][0]["prompt"] == "Which colour?"

    desk.person.answer(asked, "Green")

    assert post_saying(desk.person, "# Paint it green")["thread_id"] == asked["thread_id"]
    assert '"colour":{"answers":["Green"]}' in script.results[0]


def test_an_edit_is_shown_as_its_diff(desk, model):
    desk.connect("codex", "--grace", 0)
    (desk.repository / "a.txt").write_text("old\n")
    patch = "*** Begin Patch\n*** Update File: a.txt\n@@\n-old\n+new\n*** Add File: b.txt\n+fresh\n*** End Patch"
    edit = Use("exec_command", {"cmd": f"apply_patch <<'EOF'\n{patch}\nEOF"})
    desk.codex(model.script("Edit it", edit, "Edited."), "--sandbox", "read-only")
    asked = open_request(desk.person)
    action = asked["questions"][0]["action"]
    assert action["kind"] == "edit"
    assert {"-old", "+new", "+fresh", f"+++ {desk.repository}/b.txt"} <= set(action["input"]["diff"].splitlines())

    desk.person.answer(asked, "Allow")

    post_saying(desk.person, "Edited.")
    assert (desk.repository / "a.txt").read_text() == "new\n"


def test_a_tool_that_codex_is_set_to_ask_about_is_an_approval_with_its_arguments(desk, model):
    desk.connect("codex", "--grace", 0)
    with (desk.home / ".codex" / "config.toml").open("a") as settings:
        settings.write('\n[mcp_servers.threadbox.tools.create_topic]\napproval_mode = "prompt"\n')
    script = model.script("Note it", Use("create_topic", {"body": "A note"}, namespace="mcp__threadbox"), "Noted.")
    desk.codex(script)
    asked = open_request(desk.person)
    shown = asked["questions"][0]["action"]["input"]
    assert ("create_topic" in shown["request"], shown["arguments"]) == (True, {"body": "A note", "project": "shop"})

    desk.person.answer(asked, "Allow")

    assert desk.person.thread(post_saying(desk.person, "A note"))["project"]["name"] == "shop"


def test_killing_it_leaves_no_request_and_no_companion(desk, model):
    desk.connect("codex", "--grace", 0)
    desk.codex(model.script("Build it", shell("touch built")))
    asked = open_request(desk.person)

    for pid in set(desk.processes("codex")) - set(desk.processes("threadbox_cli.hooks")):
        os.kill(pid, signal.SIGKILL)

    assert ending_of(desk.person, asked) == ("withdrawn", "The conversation has ended.")
    eventually(lambda: not desk.hooks())


def test_codex_exec_writes_to_the_inbox_and_exits(desk, model):
    desk.connect("codex")
    # As on a busy machine, where its MCP server is slow to start. By default Codex waits only one second.
    slow = desk.write("slow", f'#!/bin/sh\nsleep 1; exec {sys.executable} "$@"\n')
    slow.chmod(0o755)
    settings = desk.home / ".codex" / "config.toml"
    settings.write_text(re.sub(r'(?m)^command = ".*"', f'command = "{slow}"', settings.read_text()))
    settings.write_text(settings.read_text().replace("grace_ms = 10000", "grace_ms = 50000"))
    desk.codex()
    script = model.script("Say hello", Use("send_message", {"body": "Hello"}, namespace="mcp__threadbox"), "Said.")
    options = {"cwd": desk.repository, "env": desk.env, "stdin": subprocess.DEVNULL, "timeout": 60}

    subprocess.run(["codex", "exec", script.task], check=True, **options)

    hears(script, "thread_id")
    assert desk.person.thread(post_saying(desk.person, "Hello"))["title"] == "Say hello"
    eventually(lambda: not desk.hooks())


def test_without_its_app_server_the_inbox_still_says_that_it_is_stopped(desk, model):
    desk.connect("codex", "--grace", 0)
    screen = desk.codex(model.script("Build it", shell("touch built"), "It is built."), "-c", "model_verbosity=low")
    reminder = open_request(desk.person)
    assert "only in its terminal" in reminder["questions"][0]["prompt"]

    screen.shows(CODEX_ASKS)
    screen.press(ENTER)

    assert ending_of(desk.person, reminder) == ("withdrawn", "It was answered in the terminal.")
