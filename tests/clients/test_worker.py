"""`threadbox work --with claude` and `--with codex`."""

import base64
import json
import os
import re
import shlex
import shutil
import signal
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.clients.desk import bash, shell
from tests.fakes.scripted_model import Refuse, Use
from tests.support.acp_worker import stop
from tests.support.actor import eventually
from tests.support.conversations import steps
from tests.support.laptop import ending_of

PICTURE = (Path(__file__).parents[2] / "functions/web/static/assets/icon-192.png").read_bytes()


class Client(NamedTuple):
    name: str
    run: object
    flags: tuple = ()

    def work(self, desk, *flags):
        desk.set_up_claude(), desk.set_up_codex()
        return desk.work("--with", self.name, *flags, "--", *self.flags)

    def plan(self, text):
        """The steps by which its model proposes one."""

        def write(script):
            return Use("Write", {"file_path": re.search(r"/\S+/plans/\S+\.md", script.heard)[0], "content": text})

        return (
            [write, Use("ExitPlanMode", {})]
            if self.name == "claude"
            else [f"<proposed_plan>\n{text}\n</proposed_plan>"]
        )


CLAUDE, CODEX = Client("claude", bash, ("--permission-mode", "manual")), Client("codex", shell)


@pytest.fixture(params=[CLAUDE, CODEX], ids=lambda client: client.name)
def client(request):
    return request.param


def diff_of(desk, post):
    [attached] = post["attachments"]
    return desk.person.get_file(file_id=attached["file_id"])["text"]


def test_three_threads_in_worktrees_go_on_after_the_worker_is_killed(desk, model, client):
    desk.commit(**{"README.md": "A shop\n"})
    worker, names = client.work(desk, "--worktree"), ["red", "green", "blue"]

    def second_coat(name, script):
        # A client may call its model once more in the moment between the worker's death and its own.
        if "was cut off" not in script.heard:
            return "Stopping."
        has_run = f"{name} > second" in json.dumps(script.requests[-1])
        return f"Second coat of {name}." if has_run else client.run(f"echo {name} > second")

    scripts = [
        model.script(
            f"Paint it {name}",
            client.run(f"echo {name} > first"),
            f"First coat of {name}.",
            client.run("touch never"),
            *[partial(second_coat, name)] * 3,
        )
        for name in names
    ]
    threads = [desk.give(each.task) for each in scripts]
    # All three are stopped at the same time before any is answered.
    for asked in [desk.request_in(thread) for thread in threads]:
        desk.person.answer(asked, "Allow")
    for thread, name in zip(threads, names, strict=True):
        assert f"+{name}" in diff_of(desk, desk.outcome(thread))
        desk.person.reply(thread, f"Once more in {name}")
    dead = [desk.request_in(thread) for thread in threads]

    worker.kill()
    worker.wait()
    eventually(lambda: not desk.processes(client.name))
    desk.person.reply(threads[0], "Written while nobody worked")
    client.work(desk, "--worktree")

    for thread, script, name, asked in zip(threads, scripts, names, dead, strict=True):
        assert ending_of(desk.person, asked)[0] == "withdrawn"
        desk.person.answer(desk.request_in(thread), "Allow")
        ended = desk.outcome(thread, 2)
        assert ended["body"] == f"Second coat of {name}."
        assert [line for line in diff_of(desk, ended).splitlines() if line.startswith("+")] == [
            "+++ b/second",
            f"+{name}",
        ]
        assert all(each in script.heard for each in (f"First coat of {name}.", f"Once more in {name}"))
        assert "Earlier in this thread" not in script.heard
    assert "Written while nobody worked" in scripts[0].heard
    worktrees = list((desk.home / ".threadbox-work" / "worktrees").iterdir())
    assert sorted((each / "second").read_text().strip() for each in worktrees) == sorted(names)
    assert not any((each / "never").exists() for each in worktrees)
    assert (desk.git("status", "--short"), desk.git("branch", "--list", "threadbox/*").count("\n")) == ("", 3)


def test_cancel_ends_a_command_and_interrupt_and_send_takes_a_message_up(desk, model, client):
    client.work(desk)
    sleep = client.run("touch started; sleep 600", **({"yield_time_ms": 30_000} if client is CODEX else {}))
    script = model.script("Wait for ever", sleep, sleep, "Stopped waiting.")
    thread = desk.give(script.task)

    def let_it_sleep():
        desk.person.answer(desk.request_in(thread), "Allow")
        eventually(lambda: desk.processes("sleep 600"))
        eventually(
            lambda: any(
                "sleep 600" in each["title"] and each["status"] == "running" for each in steps(desk.person, thread)
            )
        )

    let_it_sleep()
    desk.person.cancel_work(thread_id=thread["thread_id"])
    eventually(lambda: not desk.processes("sleep 600"))
    desk.person.reply(thread, "Wait again")
    let_it_sleep()

    desk.person.create_post(thread_id=thread["thread_id"], body="Enough of that", interrupt=True)

    assert desk.outcome(thread)["body"] == "Stopped waiting."
    assert ("Enough of that" in script.heard, desk.processes("sleep 600")) == (True, [])


def test_its_checklist_shows_without_a_post_and_its_question_is_answered(desk, model, client):
    client.work(desk)
    if client is CLAUDE:
        steps = [Use("TaskCreate", {"subject": each, "description": each}) for each in ("Sand", "Paint")]
        steps.append(Use("TaskUpdate", {"taskId": "1", "status": "completed"}))
    else:
        steps = [
            Use(
                "update_plan",
                {"plan": [{"step": "Sand", "status": "completed"}, {"step": "Paint", "status": "pending"}]},
            )
        ]
    thread = desk.give(model.script("Do up the door", *steps, client.run("touch painted"), "Done up.").task)
    asked = desk.request_in(thread)

    def checklist():
        return [
            (each["text"], each["status"])
            for each in desk.person.get_progress(thread_id=thread["thread_id"])["checklist"]
        ]

    eventually(lambda: checklist() == [("Sand", "completed"), ("Paint", "pending")])
    assert asked["seq"] == 2
    desk.person.call("close_question", post_id=asked["post_id"])
    assert (desk.outcome(thread)["body"], checklist(), (desk.repository / "painted").exists()) == (
        "Done up.",
        [],
        False,
    )


def test_its_own_question_is_answered(desk, model, client):
    client.work(desk)
    options = [{"label": label, "description": f"About {label}"} for label in ("Red", "Green")]
    question = {"header": "Colour", "question": "Which colour?", "options": options}
    tool, more = (
        ("AskUserQuestion", {"multiSelect": False}) if client is CLAUDE else ("request_user_input", {"id": "c"})
    )
    script = model.script("Paint it", Use(tool, {"questions": [question | more]}), "Noted.")
    thread = desk.give("/plan Paint it")

    desk.person.answer(desk.request_in(thread), "Green")

    assert (desk.outcome(thread)["body"], "Green" in script.results[0], "/plan Paint" in script.heard) == (
        "Noted.",
        True,
        False,
    )


def test_files_and_pictures_reach_it(desk, model, client):
    client.work(desk)
    script = model.script("Look at these", "Seen.")
    picture = desk.person.create_upload(name="door.png", base64=base64.b64encode(PICTURE).decode())
    notes = desk.person.create_upload(name="../../notes $(x).txt", text="Mind the step")

    desk.outcome(desk.give(script.task, attachment_ids=[picture["file_id"], notes["file_id"]]))

    assert base64.b64encode(PICTURE[:12]).decode() in json.dumps(script.requests[-1])
    saved = Path(next(line[2:] for line in script.heard.splitlines() if line.startswith("- /") and "notes" in line))
    assert (saved.read_text(), saved.parent.name) == ("Mind the step", notes["file_id"])


def test_the_shown_command_opens_the_conversation_in_a_terminal(desk, model, client):
    client.work(desk)
    script = model.script("Name a bird", "A wren.", "Small and brown.")
    desk.outcome(thread := desk.give(script.task))
    command = desk.person.get_progress(thread_id=thread["thread_id"])["open_with"]
    assert shlex.split(command)[:4] == ["cd", str(desk.repository), "&&", client.name]

    screen = desk.open(["sh", "-c", command], {})

    screen.shows("A wren.")


def test_what_was_said_in_a_terminal_is_known_in_the_next_round(desk, model, client):
    client.work(desk)
    script = model.script("Name a bird", "A wren.", "Small and brown.", "It sings.")
    desk.outcome(thread := desk.give(script.task))
    screen = desk.open(["sh", "-c", desk.person.get_progress(thread_id=thread["thread_id"])["open_with"]], {})
    screen.shows("A wren.")
    screen.say("Describe it")
    screen.shows("Small and brown.")
    if client is CODEX:
        desk.person.reply(thread, "What does it do?")
        assert "is open in a terminal" in desk.outcome(thread, 2)["body"]
    screen.say("/exit")
    screen.process.wait(30)
    # Codex's daemon would keep the conversation for a while.
    for pid in desk.processes("app-server") if client is CODEX else []:
        os.kill(pid, signal.SIGKILL)
    eventually(lambda: not desk.processes("app-server"))

    desk.person.reply(thread, "What does it do?")

    assert desk.outcome(thread, 2 + (client is CODEX))["body"] == "It sings."
    assert all(each in json.dumps(script.requests[-1]) for each in ("A wren.", "Describe it", "Small and brown."))


def test_one_process_takes_every_round_and_plans_when_asked_in_a_later_one(desk, model, client):
    client.work(desk)
    script = model.script("Name a bird", "A wren.", "A robin.", *client.plan("Build a nest"), "Built.")
    desk.outcome(thread := desk.give(script.task))
    running = desk.processes("app-server" if client is CODEX else "stream-json")
    desk.person.reply(thread, "Another")
    desk.outcome(thread, 2)

    desk.person.reply(thread, "/plan A home for it")

    asked = desk.request_in(thread)
    assert "Build a nest" in asked["questions"][0]["action"]["input"]["plan"]
    desk.person.answer(asked, "Allow")
    assert desk.outcome(thread, 3)["body"] == "Built."
    assert desk.processes("app-server" if client is CODEX else "stream-json") == running


def test_claude_goes_on_accepting_edits_in_a_later_round(desk, model):
    CLAUDE.work(desk)
    first, second = (Use("Write", {"file_path": str(desk.repository / each), "content": each}) for each in "ab")
    thread = desk.give(model.script("Write it", first, "One.", second, "Two.").task)
    desk.person.answer(desk.request_in(thread), "Allow, and accept all edits")
    desk.outcome(thread)

    desk.person.reply(thread, "And the next")

    assert "+++ b/b" in diff_of(desk, desk.outcome(thread, 2))


def test_claude_does_nothing_between_rounds_when_a_command_in_the_background_ends(desk, model):
    CLAUDE.work(desk)
    waiting = Use("Bash", {"command": "until [ -e go ]; do sleep 0.1; done", "run_in_background": True})

    def carry_on(script):
        return "Carried on." if "And now?" in script.heard else bash("touch unasked")

    thread = desk.give(model.script("Watch it", waiting, "Watching.", carry_on, carry_on).task)
    desk.person.answer(desk.request_in(thread), "Allow")
    desk.outcome(thread)

    (desk.repository / "go").touch()
    eventually(lambda: "task-notification" in next(desk.home.glob(".claude/projects/*/*.jsonl")).read_text())
    desk.person.reply(thread, "And now?")

    assert (desk.outcome(thread, 2)["body"], (desk.repository / "unasked").exists()) == ("Carried on.", False)


def test_a_conversation_that_the_client_has_lost_starts_afresh_with_the_history(desk, model, client):
    worker = client.work(desk)
    script = model.script("Name a bird", "A wren.")
    desk.outcome(thread := desk.give(script.task))
    stop(worker)
    shutil.rmtree(desk.home / (".claude/projects" if client is CLAUDE else ".codex/sessions"))
    client.work(desk)

    desk.person.reply(thread, "And another")

    assert "could not be continued" in desk.outcome(thread, 2)["body"]
    assert all(words in script.heard for words in ("Earlier in this thread", "A wren.", "And another"))


@pytest.mark.parametrize(
    ("refusal", "words"),
    [
        (Refuse(429, "rate_limit_error", "Slow down"), "reached a rate or usage limit"),
        (Refuse(401, "authentication_error", "Bad key"), "is not logged in"),
    ],
    ids=["rate limit", "bad key"],
)
def test_a_refusal_by_its_model_is_said_plainly_and_retry_runs_the_input_again(desk, model, client, refusal, words):
    desk.env["CLAUDE_CODE_MAX_RETRIES"] = "0"
    client._replace(
        flags=(*client.flags, "-c", "model_providers.stand-in.stream_max_retries=0")
        if client is CODEX
        else client.flags
    ).work(desk)
    script = model.script("Name a bird", refusal)
    failed = desk.outcome(thread := desk.give(script.task))
    assert (words in failed["body"], failed["outcome"]["failed"]) == (True, True), failed["body"]
    script.steps[:] = ["A wren.", "A wren."]

    desk.person.retry_work(thread_id=thread["thread_id"])

    assert desk.outcome(thread, 2)["body"] == "A wren."


def test_a_client_that_has_never_logged_in_says_so(desk, client):
    del desk.env["ANTHROPIC_API_KEY"]
    desk.work("--with", client.name)

    assert "is not logged in on the worker's machine" in desk.outcome(desk.give("Name a bird"))["body"]


def test_a_crash_is_said_plainly_and_withdraws_its_request(desk, model, client):
    worker = client.work(desk)
    thread = desk.give(model.script("Build it", client.run("touch built")).task)
    asked = desk.request_in(thread)

    for pid in set(desk.processes("app-server" if client is CODEX else "stream-json")) - {worker.pid}:
        os.kill(pid, signal.SIGKILL)

    assert "was killed by signal 9" in desk.outcome(thread)["body"]
    assert (ending_of(desk.person, asked)[0], desk.person.thread(thread)["can_retry"]) == ("withdrawn", True)


def test_the_lease_is_held_while_it_waits_and_installed_hooks_ask_nothing_twice(desk, model, client):
    desk.connect(client.name, "--grace", 0)
    client.work(desk, "--lease-seconds", 2)
    thread = desk.give(
        model.script(
            "Build it",
            client.run("sleep 3; touch built", **({"yield_time_ms": 30_000} if client is CODEX else {})),
            "Built.",
        ).task
    )

    desk.person.answer(desk.request_in(thread), "Allow")

    assert desk.outcome(thread)["seq"] == 4
    assert ((desk.repository / "built").exists(), len(desk.person.list_topics()["items"])) == (True, 1)


def test_claude_runs_a_command_only_as_it_was_edited(desk, model):
    CLAUDE.work(desk)
    thread = desk.give(model.script("Build it", bash("touch asked"), "Built.").task)
    answer = {
        "post_id": desk.request_in(thread)["post_id"],
        "choices": ["Allow"],
        "edited_input": {"command": "touch edited"},
    }

    desk.person.create_post(thread_id=thread["thread_id"], answers=[answer])

    assert "b/edited" in diff_of(desk, desk.outcome(thread))
    assert not (desk.repository / "asked").exists()


def test_claudes_round_lasts_for_a_subagent_in_the_background_and_its_server_for_the_conversation(desk, model):
    worker = CLAUDE.work(desk)
    model.script("Count the stock", bash("touch counted"), "Counted.")
    subagent = Use("Agent", {"description": "Count", "prompt": "Count the stock", "run_in_background": True})
    server = Use("Bash", {"command": "sleep 600", "run_in_background": True})
    thread = desk.give(model.script("Open the shop", server, subagent, "It is counting.", "All is counted.").task)

    asked = desk.request_in(thread)
    if "sleep" in str(asked["questions"]):
        desk.person.answer(asked, "Allow")
    desk.person.answer(desk.request_in(thread), "Allow")

    assert desk.outcome(thread)["body"] == "It is counting.\n\nAll is counted."
    assert desk.processes("sleep 600")
    stop(worker)
    eventually(lambda: not desk.processes("sleep 600"))


def test_claudes_installed_hook_heeds_an_edited_command_too(desk, model):
    desk.connect("claude")
    script = model.script("Build it", bash("touch asked"), "Built.")
    process = desk.claude_p(script)
    asked = desk.request_in(eventually(desk.person.rows, 60)[0])
    answer = {"post_id": asked["post_id"], "choices": ["Allow"], "edited_input": {"command": "touch edited"}}

    desk.person.create_post(thread_id=asked["thread_id"], answers=[answer])

    process.communicate(timeout=60)
    assert [each.name for each in desk.repository.glob("[!.]*")] == ["edited"]
