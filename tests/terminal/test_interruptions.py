"""A worker whose laptop sleeps, whose server is away, or whose agent misbehaves."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.acp_worker import asleep, command_of, conversations, ledger, pid_in, running, stop, work
from tests.support.actor import eventually
from tests.support.network_between import TUNNEL_404
from tests.support.times import shortened

pytestmark = pytest.mark.slow

GATED = ["--", "sh", "-c", "echo ran >> runs; until [ -e go ]; do sleep 0.05; done; echo Finished"]
"""A command that notes each run, and ends once the file `go` is there."""
KEEPS_AWAKE = "caffeinate" if sys.platform == "darwin" else "systemd-inhibit"


def lapses(person, thread):
    eventually(lambda: person.thread(thread)["status"] == "queued")


def by_threadbox(person, thread):
    return [each["body"] for each in person.posts(thread) if each["author"]["kind"] == "system"]


def open_posts(person, thread):
    return [post for post in person.posts(thread) if any(each["state"] == "open" for each in post["questions"])]


def test_after_sleep_the_same_agent_goes_on_with_the_answer_that_was_given_meanwhile(laptop, person):
    laptop.env |= shortened(lease=1)
    worker = work(laptop, "--lease-seconds", 1)
    asked = laptop.request_in(thread := laptop.give("One deed"))
    [agent] = running(worker, "acp_agent")

    for is_the_last in [False] * 4 + [True]:
        with asleep(worker):
            lapses(person, thread)
            if is_the_last:
                person.answer(asked, "Allow")
                assert person.question(asked)["received"] is False
        eventually(lambda: person.thread(thread)["status"] != "queued")

    assert laptop.outcome(thread)["body"] == f"Got allow_once {agent.pid}"
    assert ([each["author"]["kind"] for each in person.posts(thread)], ledger(laptop, "began")) == (
        ["human", "agent", "human", "agent"],
        ["One"],
    )
    eventually(lambda: person.question(asked)["received"])


def test_work_that_is_finished_while_the_server_is_away_past_the_lease_is_posted_once(laptop, person, network):
    laptop.work("--lease-seconds", 1, *GATED, through=network)
    thread = laptop.give("Go")
    eventually((laptop.repository / "runs").exists)

    with network.failing():
        (laptop.repository / "go").touch()
        lapses(person, thread)

    laptop.outcome(thread)
    assert [each["body"] for each in person.posts(thread)] == ["Go", "Finished"]
    assert (laptop.repository / "runs").read_text() == "ran\n"


def test_stopped_while_the_server_is_away_it_leaves_at_once_and_keeps_the_reply(laptop, person, network):
    worker = laptop.work("--lease-seconds", 1, *GATED, through=network)
    thread = laptop.give("Go")
    eventually((laptop.repository / "runs").exists)
    with network.failing():
        (laptop.repository / "go").touch()
        eventually(lambda: network.count("/finish"))
        stop(worker)
        lapses(person, thread)

    laptop.work(*GATED)

    assert (worker.returncode, laptop.outcome(thread)["body"], by_threadbox(person, thread)) == (0, "Finished", [])
    assert (laptop.repository / "runs").read_text() == "ran\n"


def test_work_that_is_finished_after_another_has_taken_it_over_is_still_posted(laptop, person, agent, network):
    laptop.work("--as", "Ada", "--lease-seconds", 1, *GATED, through=network)
    thread = laptop.give("Go")
    eventually((laptop.repository / "runs").exists)

    with network.failing():
        (laptop.repository / "go").touch()
        eventually(lambda: network.count("/finish"))
        eventually(agent.claim)

    late = eventually(lambda: person.posts(thread)[2:])[0]
    assert ("after its round had ended" in late["body"], late["body"].endswith("Finished")) == (True, True)


def test_the_machine_is_kept_awake_only_while_an_agent_is_busy(laptop, person):
    laptop.commit()
    worker = work(laptop, "--worktree")
    laptop.request_in(laptop.give("One deed"))
    assert running(worker, KEEPS_AWAKE) == []

    busy = laptop.give("Just wait")
    eventually(lambda: running(worker, KEEPS_AWAKE))

    person.cancel_work(thread_id=busy["thread_id"])
    eventually(lambda: not running(worker, KEEPS_AWAKE))


def test_a_stopped_workers_thread_ranks_as_stopped_and_records_the_cut(laptop, person):
    worker = work(laptop, "--lease-seconds", 600)
    asked = laptop.request_in(thread := laptop.give("One deed"))

    stop(worker)

    eventually(lambda: [(each["section"], each["stopped_work"]) for each in person.rows()] == [("stopped", "cut_off")])
    assert person.question(asked)["state"] == "withdrawn"
    work(laptop)
    person.answer(laptop.request_in(thread), "Allow")
    laptop.outcome(thread)
    [record] = by_threadbox(person, thread)
    assert ("cut off" in record, "started again" in record) == (True, True)


def test_an_allow_after_the_worker_was_killed_shows_that_no_agent_received_it(laptop, person):
    worker = work(laptop)
    first = laptop.request_in(thread := laptop.give("One deed"))
    worker.kill()
    worker.wait()

    person.answer(first, "Allow")

    work(laptop)
    person.answer(second := laptop.request_in(thread), "Allow")
    eventually(lambda: person.question(second)["received"])
    assert person.question(first)["received"] is False
    assert eventually(lambda: ledger(laptop, "allow_once")) == [command_of(second)]


def test_seven_requests_all_show_each_answer_arrives_alone_and_nothing_starts_after_cancel(laptop, person):
    worker = work(laptop)
    thread = laptop.give("All seven")
    asked = eventually(lambda: len(found := open_posts(person, thread)) == 7 and found)

    person.answer(asked[-1], "Allow")
    assert eventually(lambda: ledger(laptop, "allow_once")) == [command_of(asked[-1])]
    with asleep(worker):
        person.answer(asked[0], "Allow")
        person.cancel_work(thread_id=thread["thread_id"])

    eventually(lambda: not running(worker, "acp_agent"))
    assert (len(ledger(laptop, "allow_once")), ledger(laptop, "reject_once")) == (1, [])
    assert person.question(asked[0])["received"] is False


def test_waiting_takes_no_job_up_to_a_bound_and_a_queued_thread_says_why(laptop, person):
    laptop.commit()
    work(laptop, "--jobs", 1, "--worktree")
    *waiting, last = [laptop.give(f"T{number} deed") for number in range(12)]

    asked = [laptop.request_in(each) for each in waiting]

    why = person.get_progress(thread_id=last["thread_id"])
    assert (person.thread(last)["status"], why["behind"], why["behind_waiting"]) == ("queued", 11, 11)
    person.answer(asked[0], "Deny")
    laptop.request_in(last)


def test_a_tunnels_plain_404_is_waited_out_and_denies_nothing(laptop, person, network):
    worker = work(laptop, through=network)
    asked = laptop.request_in(thread := laptop.give("One deed"))

    with network.failing(TUNNEL_404):
        looks, offers = network.count("/keep-asking"), network.count("/api/work")
        eventually(lambda: network.count("/keep-asking") > looks + 1 and network.count("/api/work") > offers + 1)
    person.answer(asked, "Allow")

    assert (laptop.outcome(thread)["body"].split()[1], worker.poll()) == ("allow_once", None)


def test_a_full_disk_fails_the_thread_with_the_cause_and_retry_works_once_there_is_room(laptop, person):
    if sys.platform != "linux" or subprocess.run(["unshare", "--map-root-user", "--mount", "true"]).returncode:
        pytest.skip("A small disk of its own needs a mount namespace.")
    (disk := laptop.home / ".threadbox/conversations").mkdir(parents=True)
    mounted = f'mount -t tmpfs -o size=64k tmpfs {disk} && head -c 65536 /dev/zero > {disk}/full && exec "$@"'
    worker = work(laptop, within=["unshare", "--map-root-user", "--mount", "sh", "-c", mounted, "sh"])

    failed = laptop.outcome(thread := laptop.give("Hello"))

    assert (failed["outcome"]["failed"], "disk of the worker's machine is full" in failed["body"]) == (True, True)
    Path(f"/proc/{worker.pid}/root{disk}/full").unlink()
    person.retry_work(thread_id=thread["thread_id"])
    assert laptop.outcome(thread, 2)["body"] == "Got nothing"


def test_logs_terminal_codes_and_stray_bytes_in_an_agents_output_cost_no_words(laptop):
    work(laptop)

    assert laptop.outcome(laptop.give("Make noise"))["body"] == "Caf\ufffd Got through"


def test_a_flood_of_output_is_bounded_and_none_of_it_is_left_on_disk(laptop, person):
    worker = work(laptop)

    ended = laptop.outcome(thread := laptop.give("Now flood"))

    assert (ended["seq"], ended["body"].endswith("(11,000,009 more bytes of output are left out.)")) == (12, True)
    [agent] = running(worker, "acp_agent")
    assert sum(Path(each.path).stat().st_size for each in agent.open_files()) < 100_000
    person.reply(thread, "Your pid")
    assert pid_in(laptop.outcome(thread, 2)) == agent.pid


@pytest.mark.parametrize("status", [b"413", b"403"])
def test_a_diff_that_cannot_be_uploaded_holds_no_words_back_and_shows_in_the_next(laptop, person, network, status):
    work(laptop, through=network)
    network.uploads_get = TUNNEL_404.replace(b"404", status)

    first = laptop.outcome(thread := laptop.give("Please write"))

    assert (first["body"].startswith("Got 13"), "could not be attached" in first["body"]) == (True, True)
    network.uploads_get = b""
    person.reply(thread, "Again")
    [diff] = laptop.outcome(thread, 2)["attachments"]
    assert "+By the agent" in person.get_file(file_id=diff["file_id"])["text"]


def test_a_claim_whose_answer_was_lost_starts_nothing_after_cancel(laptop, person, network):
    laptop.work("--", "sh", "-c", "tail -n 1 | tee -a runs", through=network)
    network.cut_after = b'"lease_until"'
    thread = laptop.give("Cancelled")
    eventually(lambda: network.count("/claim") > 1)

    with network.failing():
        network.cut_after = b""
        person.cancel_work(thread_id=thread["thread_id"])

    laptop.outcome(laptop.give("Wanted"))
    assert (laptop.repository / "runs").read_text() == "Wanted\n"


def test_a_reason_starts_no_turn_after_cancel(laptop, person):
    worker = work(laptop)
    person.answer(asked := laptop.request_in(thread := laptop.give("Ask and linger")), text="Now write")
    eventually(lambda: person.question(asked)["received"])

    person.cancel_work(thread_id=thread["thread_id"])

    eventually(lambda: not running(worker, "acp_agent"))
    assert [len(each) for each in conversations(laptop)] == [1]


def test_a_plain_command_works_where_no_data_folder_can_be_made(laptop, person, agent):
    laptop.write(".threadbox", "A file in the folder's place")
    laptop.person = agent
    laptop.work("--", "echo", "Done")
    laptop.person = person

    assert laptop.outcome(person.assign(agent))["body"] == "Done"
