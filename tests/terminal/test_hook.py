"""Runs the hook as Claude Code's documentation says that it is run: by a shell, with the event on standard input."""

import json
import re
import subprocess
from functools import partial

import pytest

from tests.support.actor import Actor, eventually
from tests.support.server import environment


@pytest.fixture
def claude(server, person, tmp_path):
    printed = server.run("connect", "claude", actor=person).stdout
    agent = Actor(server, re.search(r'Bearer (\S+)"', printed)[1])
    hooks = json.loads(printed[printed.index("{") :])["hooks"]

    def fire(event, session="one", **fields):
        [[hook]] = [
            each["hooks"] for each in hooks[event] if re.fullmatch(each.get("matcher", ""), fields.get("tool_name", ""))
        ]
        assert hook.get("asyncRewake", False) == (event == "Stop")
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        process = subprocess.Popen(f"exec {hook['command']}", shell=True, env=environment(HOME=str(tmp_path)), **pipes)
        process.stdin.write(json.dumps({"session_id": person.id + session, "hook_event_name": event, **fields}))
        process.stdin.close()
        started.append(process)
        return process

    def use(tool, session="one", **arguments):
        result = agent.call(tool, **arguments)
        wrapped = [{"type": "text", "text": json.dumps(result)}]
        assert fire("PostToolUse", session, tool_name=f"mcp__threadbox__{tool}", tool_response=wrapped).wait(20) == 0
        return result

    started = []
    yield use, partial(fire, "Stop")
    for process in started:
        process.kill()


def test_a_reply_wakes_the_conversation_that_asked_once(person, claude):
    use, stop = claude
    asked = use("send_message", questions=[{"prompt": "Deploy?", "options": ["Ship it"]}])
    other = use("send_message", "two", body="Another conversation")
    waiting = stop()

    person.reply(other, "Not for the first")
    person.answer(asked, "Ship it")

    assert (waiting.wait(30), 'Answer to "Deploy?": Ship it' in waiting.stderr.read()) == (2, True)
    again = stop()
    person.reply(asked, "And tag it")
    assert (again.wait(30), "And tag it" in (said := again.stderr.read()), "Ship it" in said) == (2, True, False)


def test_a_reply_that_the_agent_fetched_itself_wakes_nothing(person, claude):
    use, stop = claude
    sent = use("create_topic", body="Hi")["post"]
    person.reply(sent, "First")
    use("wait_for_reply", thread_id=sent["thread_id"])
    person.reply(sent, "Second")

    waiting = stop()

    assert (waiting.wait(30), "Second" in waiting.stderr.read()) == (2, True)


def test_with_nothing_sent_it_ends_at_once_and_of_two_waits_one_gives_way(claude):
    use, stop = claude
    assert stop().wait(20) == 0
    use("send_message", body="Hi")

    waits = [stop(), stop()]

    assert eventually(lambda: [each.returncode for each in waits if each.poll() is not None]) == [0]
