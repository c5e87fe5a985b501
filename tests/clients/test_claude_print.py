"""`claude -p`, and the configuration that `connect` prints."""

import re
import subprocess

from tests.clients.desk import bash
from tests.fakes.scripted_model import Use
from tests.support.actor import eventually
from tests.support.laptop import ending_of, open_request, post_saying
from tests.support.server import THREADBOX

SEND = Use("mcp__threadbox__send_message", {"body": "Hello from the model"})


def printed_by(process):
    printed, _ = process.communicate(timeout=60)
    assert process.returncode == 0
    return printed.strip()


def test_it_exits_after_sending_a_message(desk, model):
    desk.connect("claude")

    assert printed_by(desk.claude_p(model.script("Say hello", SEND, "Said."))) == "Said."
    assert desk.person.thread(post_saying(desk.person, "Hello from the model"))["title"] == "Say hello"


def test_its_approval_is_asked_at_once_and_its_final_words_are_posted(desk, model):
    desk.connect("claude", "--grace", 600)
    process = desk.claude_p(model.script("Build it", bash("touch built"), "It is built."))

    desk.person.answer(open_request(desk.person), "Allow")

    assert (printed_by(process), (desk.repository / "built").exists()) == ("It is built.", True)
    assert "claude --resume" in post_saying(desk.person, "It is built.")["body"]


def test_its_wait_is_bounded_and_ends_in_a_denial(desk, model):
    desk.connect("claude", "--wait", 4)
    script = model.script("Build it", bash("touch built"), "I could not.")
    process = desk.claude_p(script)
    asked = open_request(desk.person)

    assert (printed_by(process), (desk.repository / "built").exists()) == ("I could not.", False)
    assert "Nobody allowed this in time" in script.results[0]
    assert ending_of(desk.person, asked) == ("withdrawn", "Nobody answered in time, so it was denied.")


def test_without_the_server_it_is_denied_and_exits(desk_with_own_server, own_server, model):
    desk = desk_with_own_server
    desk.connect("claude")
    own_server.kill()

    assert printed_by(desk.claude_p(model.script("Build it", bash("touch built"), "I could not."))) == "I could not."
    assert not (desk.repository / "built").exists()


def test_a_worker_finishes_its_round_and_asks_in_the_rounds_thread(desk, model):
    desk.connect("claude")
    desk.set_up_claude()
    model.script("Build the shop", bash("touch built"), Use("mcp__threadbox__list_projects", {}), "It is built.")
    command = [THREADBOX, "work", "--", "claude", "-p", "--permission-mode", "manual"]
    with subprocess.Popen(command, cwd=desk.repository, env=desk.signed_in) as worker:
        try:
            agent_id = eventually(lambda: desk.person.get_profile()["default_agent_id"])
            thread = desk.person.create_topic(body="Build the shop", assignee=agent_id)["thread"]
            desk.person.answer(asked := open_request(desk.person), "Allow")
            finished = post_saying(desk.person, "It is built.")
            eventually(lambda: desk.person.thread(thread)["status"] == "idle")
        finally:
            worker.terminate()

    assert {asked["thread_id"], finished["thread_id"]} == {thread["thread_id"]}
    assert (finished["body"], len(desk.person.posts(thread)), (desk.repository / "built").exists()) == (
        "It is built.",
        4,
        True,
    )


def test_what_connect_prints_sets_it_up_by_hand(desk, model):
    printed = desk.threadbox("connect", "claude").stdout
    for path, content in re.findall(r"(?:Save this as|Merge this into) (/[^,:]+).*:\n\n(\{\n(?s:.*?)\n\})", printed):
        desk.write(path, content)
    process = desk.claude_p(model.script("Build it", SEND, bash("touch built"), "It is built."))

    desk.person.answer(open_request(desk.person), "Allow")

    assert (printed_by(process), (desk.repository / "built").exists()) == ("It is built.", True)
    post_saying(desk.person, "Hello from the model")


def test_the_hooks_that_an_earlier_connect_printed_block_nothing(desk, model):
    leftover = [{"hooks": [{"type": "command", "command": f"{THREADBOX} hook"}]}]
    desk.write(".claude/settings.json", {"hooks": {"Stop": leftover}})
    script = model.script("Say hello", "Said.")

    assert (printed_by(desk.claude_p(script)), len(script.requests)) == ("Said.", 1)
