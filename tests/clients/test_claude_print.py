"""`claude -p`, and the configuration that `connect` prints."""

import json
import re
import shlex
import subprocess

from tests.clients.desk import bash, hears
from tests.fakes.scripted_model import Use
from tests.support.actor import eventually
from tests.support.laptop import ending_of, open_request, post_saying
from tests.support.server import THREADBOX

SEND = Use("mcp__threadbox__send_message", {"body": "Hello from the model"})
PRINTED_HOOK = "threadbox hook"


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


def set_up_by_hand(desk):
    printed = desk.threadbox("connect", "claude").stdout
    subprocess.run(shlex.split(re.search(r"claude mcp add.*", printed)[0]), env=desk.env, check=True)
    settings = json.loads(printed[printed.index("{") :]) | {"permissions": {"allow": ["mcp__threadbox"]}}
    desk.write(".claude/settings.json", settings)


def test_the_printed_hooks_let_it_exit(desk, model):
    set_up_by_hand(desk)

    assert printed_by(desk.claude_p(model.script("Say hello", SEND, "Said."))) == "Said."
    post_saying(desk.person, "Hello from the model")


def test_the_printed_hooks_wake_their_conversation_but_not_the_one_after_clear(desk, model):
    set_up_by_hand(desk)
    old = model.script("Say hello", SEND, "Said.", "I woke up.")
    new = model.script("The new task", "Begun.", "Nothing else.")
    screen = desk.claude(old)
    sent = post_saying(desk.person, "Hello from the model")
    desk.person.reply(sent, "The first reply")
    hears(old, "The first reply")
    screen.shows("I woke up.")
    eventually(lambda: desk.processes(PRINTED_HOOK))

    screen.say("/clear")
    eventually(lambda: "I woke up." not in screen.text)
    screen.say(new.task)
    screen.shows("Begun.")
    desk.person.reply(sent, "The second reply")

    eventually(lambda: not desk.processes(PRINTED_HOOK))
    screen.say("Anything else?")
    hears(new, "Anything else?")
    assert (len(old.requests), len(new.requests), "The second reply" in new.heard) == (3, 2, False)


def test_installing_over_the_printed_hooks_wakes_once(desk, model):
    set_up_by_hand(desk)
    desk.connect("claude")
    script = model.script("Say hello", SEND, "Said.", "I woke up.", "Nothing else.")
    screen = desk.claude(script)
    screen.shows("Said.")

    desk.person.reply(post_saying(desk.person, "Hello from the model"), "A reply")

    post_saying(desk.person, "I woke up.")
    eventually(lambda: not desk.processes(PRINTED_HOOK))
    screen.say("Anything else?")
    hears(script, "Anything else?")
    # Only the printed hook would quote the reply.
    assert (len(script.requests), "A reply" in script.heard) == (4, False)
