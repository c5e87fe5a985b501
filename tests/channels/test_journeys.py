"""Each channel from end to end, with a real server, a real worker and the official MCP client."""

import pytest

from tests.fakes.channels import FAKES, paired
from tests.support.actor import eventually
from tests.support.mcp_client import connected
from tests.support.server import shared_server, someone_new
from tests.support.terminal import python

pytestmark = pytest.mark.slow

server, person = shared_server, someone_new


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
