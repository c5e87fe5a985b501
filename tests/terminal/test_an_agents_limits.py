"""Commands inside an agent, what `connect --install` denies, and where a worker's agents work."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support.acp_worker import stop, work
from tests.support.actor import eventually
from tests.support.server import THREADBOX


def settings(laptop):
    return json.loads((laptop.home / ".claude/settings.json").read_text())


def test_inside_a_connected_client_commands_act_as_its_agent_and_refuse_what_is_the_persons(laptop, person):
    laptop.connect("claude")
    before = laptop.files()

    sent = laptop.threadbox("send", "Hello", "--as", "Somebody else", "--json", CLAUDECODE="1")
    for command in (["link"], ["disconnect", "claude"], ["connect", "codex"], ["login", "127.0.0.1:9"], ["logout"]):
        done = laptop.threadbox(*command, CLAUDECODE="1")
        assert (done.returncode, done.stdout, "runs inside an agent" in done.stderr) == (1, "", True), command
    exported = laptop.threadbox("export", laptop.root / "all.zip", CLAUDECODE="1")

    assert person.posts(json.loads(sent.stdout))[0]["author"]["name"] == "Claude Code"
    assert (exported.returncode, "forbidden" in exported.stderr) == (1, True)
    assert laptop.files() == before


def test_inside_a_worker_a_command_without_its_token_does_not_fall_back_on_the_persons(own_server):
    inside = own_server.run("send", "Hello", THREADBOX_THREAD_ID="some-thread")

    assert (inside.returncode, "runs inside an agent" in inside.stderr, own_server.person.rows()) == (1, True, [])


def test_install_denies_the_data_folders_beside_the_persons_own_rules_and_disconnect_takes_only_its_own(laptop):
    own = {"permissions": {"allow": ["Bash(ls)"], "deny": [f"Read(/{laptop.home}/.threadbox-aws/**)", "WebFetch"]}}
    path = laptop.write(".claude/settings.json", json.dumps(own, indent=2))
    before = path.read_text()

    laptop.connect("claude"), laptop.connect("claude", "--data", laptop.root / "el[se]where")

    permissions = settings(laptop)["permissions"]
    wanted = [f"{laptop.home}/.threadbox", f"{laptop.home}/.codex/threadbox", rf"{laptop.root}/el\[se\]where"]
    assert {f"{tool}(/{each}/**)" for each in wanted for tool in ("Read", "Edit")} <= set(permissions["deny"])
    assert (permissions["allow"], permissions["deny"][:2]) == (["Bash(ls)"], own["permissions"]["deny"])
    assert laptop.threadbox("disconnect", "claude").returncode == 0
    assert path.read_text() == before


def test_a_data_folder_that_still_has_a_worktree_has_only_its_secrets_denied(laptop):
    laptop.write(".threadbox/worktrees/paint-it-123456/file", "Work")

    laptop.connect("claude")

    denied = [each for each in settings(laptop)["permissions"]["deny"] if f"Read(/{laptop.home}/.threadbox/" in each]
    assert f"Read(/{laptop.home}/.threadbox/credentials.json)" in denied
    assert [each for each in denied if each.endswith(".threadbox/**)") or "worktrees" in each] == []


def test_codexs_hook_refuses_the_calls_that_name_a_private_path_and_no_others(laptop):
    laptop.write(".threadbox/credentials.json", "{}")
    (laptop.repository / "way").symlink_to(laptop.home / ".threadbox")
    laptop.connect("codex")
    [hook] = json.loads((laptop.home / ".codex/hooks.json").read_text())["hooks"]["PreToolUse"][0]["hooks"]

    def is_refused(command, tool="Bash"):
        event = {"session_id": "one", "cwd": str(laptop.repository), "hook_event_name": "PreToolUse"}
        call = json.dumps(event | {"tool_name": tool, "tool_input": {"command": command}})
        return '"deny"' in subprocess.check_output(hook["command"], shell=True, input=call, text=True, env=laptop.env)

    refused = [
        "cat ~/.threadbox/credentials.json",
        'base64 <"$HOME"/.threadbox/credentials.json',
        "cd ../home/.threadbox && ls",
        "cat ~/.thread*/cred*",
        "cat way/credentials.json",
        f"python3 -c \"print(open('{laptop.home}/.threadbox-aws/threadbox/credentials.json').read())\"",
        "grep -rn token ~",
    ]
    allowed = [
        "grep -rn threadbox .",
        "ls ~ /",
        "cat ~/.threadbox-work/files/a",
        "sed 's/a/*/' x | tar c src",
        "echo 'a",
    ]
    assert [each for each in refused if not is_refused(each)] == []
    assert [each for each in allowed if is_refused(each)] == []
    assert not is_refused("*** Add File: README.md\n+Data is in ~/.threadbox\n", "apply_patch")
    assert is_refused(f"*** Delete File: {laptop.home}/.threadbox/credentials.json\n", "apply_patch")


def test_worktrees_and_fetched_files_are_outside_the_data_folder_and_an_earlier_worktree_stays(laptop, person):
    laptop.commit(**{"README.md": "A shop\n"}), laptop.write("script", "pwd")
    worker = work(laptop, "--worktree")
    file_id = person.create_upload(name="brief.txt", text="The brief")["file_id"]
    thread = laptop.give("Look script")
    place = Path(laptop.outcome(thread)["body"].split()[1])
    stop(worker)
    (earlier := laptop.home / ".threadbox/worktrees").mkdir()
    laptop.git("worktree", "move", place, earlier)

    work(laptop, "--worktree")
    person.reply(thread, "Again script")
    again = laptop.outcome(thread, 2)
    person.reply(thread, "Read this", attachment_ids=[file_id])
    laptop.outcome(thread, 3)

    assert (place.parent, again["body"].split()[-1]) == (
        laptop.home / ".threadbox-work/worktrees",
        f"{earlier}/{place.name}",
    )
    assert [each.relative_to(laptop.home).parts[0] for each in laptop.home.rglob("brief.txt")] == [".threadbox-work"]


def test_a_round_that_only_ignores_a_file_posts_its_name_and_not_its_password(laptop, person):
    laptop.commit(**{"README.md": "A shop\n"}), laptop.write("script", "echo .env > .gitignore")
    (laptop.repository / ".env").write_text("PASSWORD=swordfish\n")
    work(laptop)

    done = laptop.outcome(laptop.give("Tidy script"))

    diff = person.get_file(file_id=done["attachments"][0]["file_id"])["text"]
    assert ("+.env" in diff, "swordfish" in diff + done["body"]) == (True, False)
    assert done["body"].endswith("ignored it before or after:* `.env`")


@pytest.mark.parametrize("workers", [1, 2])
def test_without_worktrees_one_round_at_a_time_has_a_folder_and_the_next_says_why_it_waits(laptop, person, workers):
    work(laptop)
    if workers == 2:
        work(laptop, "--as", "Bo")
    agent_id = max(person.list_agents()["items"], key=lambda each: each["name"])["id"]
    first = laptop.give("First run")
    request = laptop.request_in(first)

    second = person.create_topic(body="Second", assignee=agent_id)["thread"]
    eventually(lambda: person.get_progress(thread_id=second["thread_id"])["folder_held_by"] == "First run")

    page = person.request("GET", f"/app/fragments/threads/{second['thread_id']}/work").text
    assert (person.thread(second)["status"], "is at work in the same folder" in page) == ("queued", True)
    person.answer(request, "Allow")
    assert laptop.outcome(second)["created_at"] > laptop.outcome(first)["created_at"]


def test_work_that_a_round_delegates_does_not_wait_for_that_round(laptop, person):
    work(laptop), work(laptop, "--as", "Bo")
    [bo] = [each["id"] for each in person.list_agents()["items"] if each["name"] == "Bo"]
    laptop.request_in(parent := laptop.give("First run"))

    child = person.delegate_work(thread_id=parent["thread_id"], assignee=bo, body="Review")["thread"]

    assert laptop.outcome(child)["body"] == "Got nothing"


def test_a_machine_logs_in_works_sends_and_logs_out(laptop, person):
    def run(*arguments):
        return subprocess.run([THREADBOX, *arguments], env=laptop.env, capture_output=True, text=True, timeout=60)

    typed = f" {person.place.url.removeprefix('http://')}/app/settings "
    with subprocess.Popen([THREADBOX, "login", typed, "--name", "Box"], env=laptop.env, stdout=-1, text=True) as login:
        person.allow_machine(code=[login.stdout.readline() for _ in range(3)][-1].strip())
        assert "This machine is connected" in login.stdout.read()
    assert run("connect", "cursor", "--install").returncode == 0
    laptop.workers.append(subprocess.Popen([THREADBOX, "work", "--", "echo", "Done"], env=laptop.env))
    eventually(lambda: person.list_workers()["items"], 60)

    sent = json.loads(run("send", "A task", "--json").stdout)

    assert [person.posts(sent)[0]["author"]["name"], laptop.outcome(sent)["body"]] == ["Terminal", "Done"]
    assert {each["name"] for each in person.list_agents()["items"]} == {"Cursor on Box", "echo on Box", "Terminal"}
    assert "A machine can only" in run("link").stderr
    assert "knows this machine as Box" in run("doctor").stdout
    assert "are revoked" in run("logout").stdout
    assert (person.list_agents()["items"], (laptop.home / ".threadbox/login.json").exists()) == ([], False)
