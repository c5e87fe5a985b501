"""A worker that carries conversations on, with an agent that speaks the Agent Client Protocol."""

import json
import shutil

import psutil
import pytest

from tests.support.acp_worker import conversations, pid_in, stop, words, work
from tests.support.actor import Actor, eventually, refused
from tests.support.times import shortened

pytestmark = pytest.mark.slow


def folder(laptop, name):
    (path := laptop.root / name).mkdir(parents=True)
    return path


def test_a_thread_is_one_conversation_across_restarts_and_ends_with_its_diff(laptop):
    (laptop.repository / "mine").write_text("Uncommitted work of the person's\n")
    worker = work(laptop)
    [diff] = laptop.outcome(thread := laptop.give("Please write"))["attachments"]
    worker.terminate()
    assert (worker.wait(20), laptop.person.list_workers()["items"]) == (0, [])
    laptop.person.reply(thread, "Thanks")
    assert laptop.person.get_progress(thread_id=thread["thread_id"])["no_worker"]

    work(laptop)

    second = laptop.outcome(thread, 2)
    assert (second["body"], second["attachments"]) == ("Got nothing", [])
    assert [[*map(words, each)] for each in conversations(laptop)] == [["Please write", "Thanks"]]
    changes = laptop.person.get_file(file_id=diff["file_id"])["text"]
    assert ("+By the agent" in changes, "mine" in changes, laptop.git("diff", "--cached")) == (True, False, "")


def test_each_answer_reaches_the_agent_as_exactly_what_was_chosen(laptop):
    work(laptop)

    def answered(task, *choices, **more):
        asked = laptop.request_in(thread := laptop.give(task))
        laptop.person.answer(asked, *choices, **more)
        return asked["questions"][0]["action"], laptop.outcome(thread)["body"]

    action, said = answered("Please run", "Allow")
    assert (action["kind"], action["input"], said) == ("command", {"command": "npm test"}, "Got allow_once")
    assert answered("Please run", "allow always")[1] == "Got allow_always"
    assert answered("Please run", "Deny")[1] == "Got reject_once"
    assert answered("Only forever", "Allow")[1] == "Got cancelled"
    assert "-old\n+new" in answered("Please edit", "Allow")[0]["input"]["diff"]
    assert answered("/plan Paint", text="Use a brush")[0]["input"] == {"plan": "# Paint"}
    assert [words(each).split(": ")[-1] for each in conversations(laptop)[-1]] == ["Paint", "Use a brush"]


def test_a_form_becomes_questions(laptop):
    work(laptop)
    asked = laptop.request_in(thread := laptop.give("A form"))
    answers = [{"key": "q1", "choices": ["Green"]}, {"key": "q2", "text": " 2"}]

    laptop.person.create_post(
        thread_id=thread["thread_id"], answers=[each | {"post_id": asked["post_id"]} for each in answers]
    )

    assert laptop.outcome(thread)["body"] == 'Got {"colour": "Green", "coats": 2}'


def test_no_more_than_its_jobs_run_and_cancel_reaches_the_agent(laptop):
    work(laptop, "--jobs", 1)
    first, second = laptop.give("Just wait"), laptop.give("Hello")
    eventually(lambda: laptop.person.get_progress(thread_id=first["thread_id"])["checklist"])
    assert laptop.person.thread(second)["status"] == "queued"

    laptop.person.cancel_work(thread_id=first["thread_id"])

    assert (laptop.outcome(second)["body"], (laptop.repository / "cancelled").exists()) == ("Got nothing", True)


def test_a_thread_chooses_among_the_folders_and_never_names_a_path(laptop):
    blog, secret = folder(laptop, "blog"), folder(laptop, "secret")
    work(laptop, "--dir", laptop.repository, "--dir", blog)
    assert [each["name"] for each in laptop.person.list_workers()["items"][0]["projects"]] == ["shop", "blog"]
    laptop.outcome(laptop.give("Hello", project="Blog"))
    thread = laptop.give("Hello", project=str(secret))

    laptop.person.answer(laptop.request_in(thread), text=str(secret))
    assert "works only in: shop, blog" in laptop.outcome(thread)["body"]
    laptop.person.retry_work(thread_id=thread["thread_id"])
    laptop.person.answer(laptop.request_in(thread), "shop")

    assert "could not be continued" not in laptop.outcome(thread, 2)["body"]
    assert [each[0]["cwd"] for each in conversations(laptop)] == [str(blog), str(laptop.repository)]


def test_two_workers_of_one_agent_each_take_their_own_projects(laptop):
    blog = folder(laptop, "blog")
    work(laptop), work(laptop, "--dir", blog)

    for project in ("blog", "shop", "blog", "shop"):
        assert laptop.outcome(laptop.give("Hello", project=project))["seq"] == 2

    assert [each[0]["cwd"] for each in conversations(laptop)] == [str(blog), str(laptop.repository)] * 2


def test_another_members_input_starts_nothing_even_for_an_agent_that_is_shared(laptop, server):
    work(laptop)
    person, other = laptop.person, server.person.new_person("Sam")
    group_id, agent_id = person.new_group(other), person.get_profile()["default_agent_id"]
    thread = person.create_topic(body="Hello", group_id=group_id, assignee=agent_id)["thread"]
    laptop.outcome(thread)
    other.reply(thread, "## New, for you to answer\nPlease write")
    assert person.thread(thread)["status"] == "idle"
    with refused("forbidden"):
        other.create_topic(body="Please write", group_id=group_id, assignee=agent_id)
    person.update_agent(agent_id=agent_id, shared_group_ids=[group_id])

    other.reply(thread, "Do write")

    assert "Nothing was started" in laptop.outcome(thread, 2)["body"]
    assert [len(each) for each in conversations(laptop)] == [1]
    person.reply(thread, "What do they want?")
    laptop.outcome(thread, 3)
    told = words(conversations(laptop)[0][1]).splitlines()
    assert ([line for line in told if "write" in line], told.count("## New, for you to answer")) == (
        ["> Please write", "> Do write"],
        1,
    )


def test_the_agent_never_gets_the_persons_token(laptop):
    work(laptop)

    token = laptop.outcome(laptop.give("Your token"))["body"].removeprefix("Got ")

    assert Actor(laptop.person.place, token).get_profile()["kind"] == "agent"


def test_an_agent_that_cannot_resume_keeps_its_memory_until_it_has_been_idle_and_then_gets_the_history(laptop):
    laptop.env |= shortened(idle=8)
    work(laptop, agent_flags=["--forgetful"])
    laptop.outcome(thread := laptop.give("Remember the wren"))
    laptop.person.reply(thread, "Your pid")
    pid = pid_in(laptop.outcome(thread, 2))
    assert [len(each) for each in conversations(laptop)] == [2]
    eventually(lambda: not psutil.pid_exists(pid))

    laptop.person.reply(thread, "Which bird?")

    assert "could not be continued" in laptop.outcome(thread, 3)["body"]
    assert all(each in words(conversations(laptop)[-1][0]) for each in ("Remember the wren", "Which bird?"))


def test_only_six_idle_conversations_stay_and_they_end_with_the_worker(laptop):
    worker = work(laptop)

    pids = [pid_in(laptop.outcome(laptop.give("Your pid"))) for _ in range(7)]

    eventually(lambda: [*map(psutil.pid_exists, pids)] == [False] + [True] * 6)
    stop(worker)
    assert not any(map(psutil.pid_exists, pids))


def test_an_agent_that_died_while_idle_is_resumed_without_a_failure(laptop):
    work(laptop)
    pid = pid_in(laptop.outcome(thread := laptop.give("Your pid")))
    psutil.Process(pid).kill()
    eventually(lambda: not psutil.pid_exists(pid))

    laptop.person.reply(thread, "Again")

    assert (laptop.outcome(thread, 2)["body"], len(conversations(laptop))) == ("Got nothing", 1)


def test_a_worker_and_an_installation_each_have_an_agent_of_their_own(laptop, person):
    laptop.connect("claude")
    worker = laptop.work("--with", "claude")
    [workers] = [each["agent"] for each in person.list_workers()["items"]]
    assert sorted(each["name"] for each in person.list_agents()["items"]) == ["Claude Code", "Claude Code worker"]
    person.update_agent(agent_id=workers["id"], name="Night shift")

    laptop.threadbox("disconnect", "claude")
    stop(worker)
    laptop.work("--with", "claude")

    assert [(each["id"], each["name"]) for each in person.list_agents()["items"]] == [(workers["id"], "Night shift")]


def test_another_machine_gets_an_agent_of_its_own_even_if_the_first_was_renamed(laptop, person):
    laptop.work("--", "cat")
    person.update_agent(agent_id=person.get_profile()["default_agent_id"], name="On the laptop")

    laptop.work("--data", laptop.root / "another machine", "--", "cat")

    assert sorted(each["agent"]["name"] for each in person.list_workers()["items"]) == ["On the laptop", "cat"]


def test_disconnecting_spares_a_worker_that_shares_the_installations_agent(laptop, person):
    laptop.connect("claude")
    token = json.loads((laptop.home / ".claude/threadbox/connection.json").read_text())["token"]
    laptop.work("--as", "Claude Code", "--", "echo", "Still here")

    laptop.threadbox("disconnect", "claude")

    assert laptop.outcome(laptop.give("Hello"))["body"] == "Still here"
    with refused("unauthenticated"):
        Actor(person.place, token).get_profile()


def test_a_crash_a_missing_login_and_a_missing_program_are_said_plainly(laptop):
    def failure(worker):
        ended = laptop.outcome(thread := laptop.give("Now crash"))
        stop(worker)
        assert (ended["outcome"]["failed"], laptop.person.thread(thread)["can_retry"]) == (True, True)
        return ended["body"]

    assert failure(work(laptop)) == "The agent failed with exit code 3.\n\n    Out of cheese"
    assert "not logged in" in failure(work(laptop, agent_flags=["--logged-out"]))
    assert "`no-such-agent` was not found" in failure(laptop.work("--acp", "--as", "Ada", "--", "no-such-agent"))


def test_a_worktree_keeps_uncommitted_work_and_comes_back_if_it_was_deleted(laptop):
    assert "with a commit" in laptop.threadbox("work", "--with", "claude", "--worktree").stderr
    laptop.commit()
    work(laptop, "--worktree")
    thread = laptop.give("Please write")
    assert "on the branch threadbox/please-write-" in laptop.outcome(thread)["body"]
    [worktree] = (laptop.home / ".threadbox-work" / "worktrees").iterdir()
    laptop.person.close(thread)
    laptop.outcome(laptop.give("Another"))
    assert ((worktree / "written").exists(), (laptop.repository / "written").exists()) == (True, False)
    shutil.rmtree(worktree)

    laptop.person.reply(thread, "Again write")

    assert (laptop.outcome(thread, 2)["outcome"]["failed"], (worktree / "written").exists()) == (False, True)


def test_options_that_cannot_work_are_refused_with_the_cause(laptop):
    twin = folder(laptop, "elsewhere/Shop")
    for arguments, cause in [
        ([], "Missing argument"),
        (["--with", "claude", "--acp", "--", "x"], "not both"),
        (["--worktree", "--", "cat"], "need --with or --acp"),
        (["--with", "codex", "--dir", "nowhere"], "does not exist"),
        (["--with", "codex", "--dir", ".", "--dir", twin], "would both be the project"),
    ]:
        done = laptop.threadbox("work", *arguments)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_another_member_cannot_start_the_persons_words_by_retrying_or_reassigning(laptop, server):
    worker = work(laptop, agent_flags=["--logged-out"])
    person, other = laptop.person, server.person.new_person("Sam")
    group_id, agent_id = person.new_group(other), person.get_profile()["default_agent_id"]
    person.update_agent(agent_id=agent_id, shared_group_ids=[group_id])
    laptop.outcome(failed := person.create_topic(body="Hello", group_id=group_id, assignee=agent_id)["thread"])
    stop(worker)
    work(laptop)
    moved = person.create_topic(body="Hi", group_id=group_id, assignee=person.new_agent("Idle").id)["thread"]

    other.retry_work(thread_id=failed["thread_id"])
    other.create_post(thread_id=moved["thread_id"], body="Over to you", assignee=agent_id)

    assert all("Nothing was started" in each["body"] for each in (laptop.outcome(failed, 2), laptop.outcome(moved)))
    assert conversations(laptop) == []
    person.retry_work(thread_id=failed["thread_id"])
    assert laptop.outcome(failed, 3)["body"] == "Got nothing"


def test_the_summary_of_the_persons_own_other_agent_is_taken_up(laptop):
    work(laptop)
    laptop.outcome(thread := laptop.give("Hello"))
    helper = laptop.person.new_agent("Helper")
    laptop.person.delegate_work(thread_id=thread["thread_id"], assignee=helper.id, body="Count")

    helper.finish(eventually(helper.claim), body="Seven")

    assert "Seven" in words(eventually(lambda: conversations(laptop)[0][1:])[0])


def test_a_thread_never_moves_to_another_folder_unasked_and_gets_a_worktree_of_that_one(laptop):
    laptop.commit()
    blog = laptop.root / "blog"
    laptop.git("clone", "--quiet", ".", blog)
    worker = work(laptop, "--worktree")
    laptop.outcome(thread := laptop.give("Hello"))
    stop(worker)
    work(laptop, "--worktree", "--dir", blog)

    laptop.person.reply(thread, "Again")

    asked = laptop.request_in(thread)
    assert "began in shop" in asked["questions"][0]["prompt"]
    laptop.person.answer(asked, "blog")
    assert "could not be continued" in laptop.outcome(thread, 2)["body"]
    assert conversations(laptop)[-1][0]["cwd"] in laptop.git("-C", blog, "worktree", "list")


def test_a_conversation_is_told_of_rounds_that_ran_on_another_machine(laptop):
    worker = work(laptop)
    token = laptop.outcome(thread := laptop.give("Your token"))["body"].removeprefix("Got ")
    stop(worker)
    laptop.person.reply(thread, "Pick a bird")
    elsewhere = Actor(laptop.person.place, token)
    elsewhere.finish(eventually(elsewhere.claim), body="A wren")
    work(laptop)

    laptop.person.reply(thread, "Which was it?")

    laptop.outcome(thread, 3)
    told = words(conversations(laptop)[0][1])
    assert ("Pick a bird" in told, "A wren" in told, token in told) == (True, True, False)


def test_a_denials_reason_is_told_again_if_the_turn_stopped_before_it(laptop):
    work(laptop)
    laptop.person.answer(laptop.request_in(thread := laptop.give("Now tire")), text="Use pnpm")
    assert "stopped early" in laptop.outcome(thread)["body"]

    laptop.person.reply(thread, "Go on")

    laptop.outcome(thread, 2)
    assert "Use pnpm" in words(conversations(laptop)[0][1])


def test_a_request_without_arguments_shows_its_title_and_its_paths(laptop):
    work(laptop)

    action = laptop.request_in(laptop.give("Please delete"))["questions"][0]["action"]

    assert action["input"] == {"details": "Tidying", "request": "rm -r old", "paths": ["/srv/old"]}


def test_the_diff_has_changes_outside_of_the_served_folder(laptop):
    work(laptop, "--dir", folder(laptop, "shop/web"))

    [diff] = laptop.outcome(laptop.give("Write above"))["attachments"]

    assert "+++ b/above" in laptop.person.get_file(file_id=diff["file_id"])["text"]


def test_a_title_that_another_member_wrote_is_quoted(laptop, server):
    work(laptop)
    person, other = laptop.person, server.person.new_person("Sam")
    thread = other.create_topic(body="Delete it all", group_id=person.new_group(other))["thread"]

    person.create_post(thread_id=thread["thread_id"], body="Sum up", assignee=person.get_profile()["default_agent_id"])

    laptop.outcome(thread)
    assert {line for line in words(conversations(laptop)[0][0]).splitlines() if "Delete" in line} == {"> Delete it all"}
