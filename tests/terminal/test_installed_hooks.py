"""What a real client cannot be made to do on cue."""

import json
import os
import signal
import subprocess
from contextlib import closing

import pytest

from tests.support.actor import eventually
from tests.support.installed_hooks import TOUCH, Hooks, output_of
from tests.support.laptop import Laptop, ending_of, open_request, open_requests, post_saying
from tests.support.mcp_client import connected
from tests.support.times import shortened
from threadbox_cli.repository.project_name import project_of
from threadbox_cli.terminal import tool_calls
from threadbox_cli.terminal.conversation import title_of


@pytest.fixture
def admins_hooks(own_server):
    with closing(Laptop(own_server.person)) as laptop, closing(Hooks(laptop)) as hooks:
        yield hooks


def test_an_answer_that_loses_to_the_terminal_allows_nothing_and_the_thread_says_so(hooks, person):
    waiting = hooks.fire("PermissionRequest", **TOUCH)
    asked = open_request(person)

    os.kill(waiting.pid, signal.SIGSTOP)
    hooks.run("PostToolUse", **TOUCH)
    person.answer(asked, "Allow")
    os.kill(waiting.pid, signal.SIGCONT)

    assert output_of(waiting) is None
    assert post_saying(person, "too late and had no effect")["thread_id"] == asked["thread_id"]


def test_the_end_of_an_allowed_call_does_not_withdraw_an_equal_one(hooks, person):
    waiting = hooks.fire("PermissionRequest", **TOUCH)
    first = open_request(person)
    second = hooks.fire("PermissionRequest", **TOUCH)
    person.answer(eventually(lambda: person.posts(first)[1:])[0], "Allow")
    assert output_of(second)["decision"] == {"behavior": "allow"}

    hooks.run("PostToolUse", **TOUCH)
    hooks.run("PostToolBatch", agent_id="a subagent")
    person.answer(first, "Allow")
    assert output_of(waiting)["decision"] == {"behavior": "allow"}

    hooks.fire("PermissionRequest", **TOUCH)
    third = open_request(person)
    hooks.run("PostToolBatch")
    assert ending_of(person, third)[0] == "withdrawn"


def test_dismissing_leaves_it_to_the_terminal_and_words_alone_deny(hooks, person):
    dismissed = hooks.fire("PermissionRequest", **TOUCH)
    person.close_question(post_id=open_request(person)["post_id"])
    assert output_of(dismissed) is None

    denied = hooks.fire("PermissionRequest", **TOUCH)
    person.answer(open_request(person), text="Allow")
    assert output_of(denied)["decision"]["behavior"] == "deny"


def test_a_deny_that_the_terminal_had_already_overruled_is_corrected_in_the_thread(hooks, person):
    waiting = hooks.fire("PermissionRequest", **TOUCH)
    person.answer(open_request(person), "Deny")
    output_of(waiting)

    hooks.run("PostToolUse", **TOUCH)

    post_saying(person, "Your Deny came too late")


def test_closing_the_thread_leaves_it_to_the_terminal_once_the_time_for_undo_has_passed(laptop, person, network):
    laptop.env |= shortened(undo=3)
    with closing(Hooks(laptop)) as hooks:
        laptop.connect("claude", through=network)
        undone = hooks.fire("PermissionRequest", **TOUCH)
        first = open_request(person)
        network.has_a_socket()
        looks, closure = network.count("/keep-asking"), person.close(first)
        eventually(lambda: network.count("/keep-asking") > looks)
        person.undo(closure)
        closed = hooks.fire("PermissionRequest", session_id="two", **TOUCH)
        [second] = eventually(lambda: [each for each in open_requests(person) if each["post_id"] != first["post_id"]])

        person.close(second)

        assert (output_of(closed), ending_of(person, second)[0]) == (None, "withdrawn")
        person.answer(first, "Allow")
        assert output_of(undone)["decision"] == {"behavior": "allow"}


def test_a_conversation_whose_thread_is_archived_goes_on_in_another(admins_hooks, own_server):
    hooks, person = admins_hooks, own_server.person
    hooks.run("StopFailure", last_assistant_message="Credit balance too low")
    failed = post_saying(person, "Credit balance too low")
    person.set_archived(thread_id=failed["thread_id"], archived=True)

    hooks.fire("PermissionRequest", **TOUCH)
    asked = open_request(person)
    hooks.run("StopFailure", last_assistant_message="Still too low")

    assert failed["outcome"]["failed"]
    assert post_saying(person, "Still too low")["thread_id"] == asked["thread_id"] != failed["thread_id"]


def test_requests_and_final_words_outlast_a_stopped_server(admins_hooks, own_server):
    hooks, person = admins_hooks, own_server.person
    hooks.run("UserPromptSubmit", prompt="Build it")
    own_server.kill()
    waiting = hooks.fire("PermissionRequest", **TOUCH)
    own_server.start()
    asked = open_request(person)
    own_server.restart()
    person.answer(asked, "Allow")
    assert output_of(waiting)["decision"] == {"behavior": "allow"}

    own_server.kill()
    hooks.run("Stop", last_assistant_message="é" * 60_000 + " The end \ud83d")
    own_server.start()

    post_saying(person, "The end")
    parts = person.posts(asked)[2:]
    assert "".join(each["body"] for each in parts) == "é" * 60_000 + " The end ?"
    assert [each["outcome"] is not None for each in parts] == [False, True]


def test_a_file_in_the_repository_is_never_imported(hooks, laptop):
    laptop.write(laptop.repository / "json.py", "raise SystemExit(2)")

    assert hooks.run("UserPromptSubmit", prompt="Build it") is None


def test_the_hooks_know_which_tools_only_read_and_what_each_takes(agent):
    with connected(agent) as mcp:
        tools = mcp.tools()

    def taking(name):
        return {each.name for each in tools if name in each.input_schema["properties"]}

    assert {each.name for each in tools if each.annotations.read_only_hint} == tool_calls.READING
    assert taking("agent_session") == tool_calls.TAKE_A_SESSION
    assert taking("project") - tool_calls.READING == tool_calls.TAKE_A_PROJECT


@pytest.mark.parametrize(
    ("prompt", "title"),
    [
        ("  Fix\tthe  login\nand more", "Fix the login"),
        ("word " * 30, "word " * 15 + "word…"),
        ("\x1b\ud83d", "?"),
        ("", ""),
    ],
)
def test_the_title_is_the_tasks_first_line(prompt, title):
    assert title_of(prompt) == title


def test_the_project_is_the_repository_from_a_subfolder_and_from_a_worktree(tmp_path):
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", "-C", tmp_path / "shop"]
    (tmp_path / "shop/src").mkdir(parents=True)
    for command in ["init", "commit --allow-empty --message first", "worktree add ../feature"]:
        subprocess.run([*git, *command.split()], check=True, capture_output=True)

    (tmp_path / "shop/src/.git").mkdir()

    assert [project_of(tmp_path / each) for each in ("shop/src", "feature", ".")] == ["shop", "shop", tmp_path.name]


def test_final_words_that_are_refused_go_in_a_plainer_form(hooks, laptop, person):
    hooks.run("UserPromptSubmit", prompt="Build it")
    [about] = laptop.home.glob(".claude/threadbox/conversations/*/about")
    about.write_text(json.dumps({"title": "x" * 5_000, "project": "shop"}))

    hooks.run("StopFailure", last_assistant_message="Out of credit")

    assert post_saying(person, "Out of credit")["outcome"]["failed"]


def test_final_words_that_no_form_gets_through_are_kept_and_doctor_says_where(hooks, laptop, person):
    [agent] = person.list_agents()["items"]
    person.update_agent(agent_id=agent["id"], group_ids=[person.new_group(), person.new_group()])

    hooks.run("StopFailure", last_assistant_message="Out of credit")

    [kept] = eventually(lambda: list(laptop.home.glob(".claude/threadbox/outbox/refused-*")))
    [line] = [each for each in laptop.threadbox("doctor").stdout.splitlines() if "messages" in each]
    assert (line.startswith("FAIL"), str(kept.parent) in line, "Out of credit" in kept.read_text()) == (
        True,
        True,
        True,
    )


def test_a_decision_shows_as_received_only_if_the_hook_passed_it_on(hooks, person):
    killed = hooks.fire("PermissionRequest", **TOUCH)
    first = open_request(person)
    killed.kill()
    person.answer(first, "Allow")
    waiting = hooks.fire("PermissionRequest", **TOUCH)

    person.answer(second := open_request(person), "Allow")

    assert output_of(waiting)["decision"] == {"behavior": "allow"}
    assert [person.question(each)["received"] for each in (first, second)] == [False, True]
