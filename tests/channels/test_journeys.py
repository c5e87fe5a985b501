"""Each channel from end to end, with a real server, a real worker and the official MCP client."""

import threading

import pytest

from tests.fakes.channels import FAKES, paired
from tests.support.actor import eventually
from tests.support.mcp_client import connected
from tests.support.server import Server, shared_server, someone_new
from tests.support.terminal import python

pytestmark = pytest.mark.slow

server, person = shared_server, someone_new


@pytest.fixture
def own_server(tmp_path):
    with Server(tmp_path / "server", "--allow-loopback") as server:
        yield server


@pytest.mark.parametrize("name", FAKES)
def test_a_task_is_answered_in_the_chat_and_an_escalated_question_from_it(server, person, agent, name):
    person.update_profile(default_agent_id=agent.id)
    shouting = python("import sys; print(sys.stdin.read().splitlines()[-1].upper())")

    with paired(name, person, server.person) as fake:
        with server.running("work", *shouting, actor=agent):
            fake.write("Book the dentist")
            assert eventually(lambda: fake.texts) == ["BOOK THE DENTIST"]
        assert [row["source"] for row in eventually(person.rows)] == [name]

        person.update_profile(escalation={"after_minutes": 0.01})
        with connected(agent) as mcp:
            sent = mcp.call("send_message", questions=[{"prompt": "Which day?", "options": ["Monday", "Friday"]}])
            waiting = mcp.start("wait_for_reply", thread_id=sent["thread_id"], timeout_seconds=25)
            [asked] = eventually(lambda: fake.shown[1:])
            assert "2. Friday" in asked.text
            fake.write("2", quoting=asked, **{"tap": "Friday"} if asked.buttons else {})
            reply = waiting.result(30).structured_content

    assert (reply["status"], reply["from_own_person"]) == ("replied", True)
    assert [(each["choices"], each["text"]) for each in reply["reply"]["answers"]] == [(["Friday"], None)]
    assert not any(words in server.output for words in ("dentist", "Friday", "the-app-secret", "Traceback"))


def test_a_chat_goes_on_within_seconds_when_the_server_was_killed_in_the_middle_of_a_message(own_server):
    person, is_fetching, may_answer = own_server.person, threading.Event(), threading.Event()
    with paired("telegram", person) as chat:
        answer = chat.getFile
        chat.getFile = lambda file_id: (is_fetching.set(), may_answer.wait(60), answer(file_id))[2]
        chat.offer(chat.with_a_picture("First")), chat.offer(chat.webhook_for("Second"))
        assert is_fetching.wait(30)

        own_server.kill(), may_answer.set(), own_server.start()

        [row] = eventually(person.rows, 60)
        eventually(lambda: [each["body"] for each in person.posts(row)] == ["First", "Second"], 60)
