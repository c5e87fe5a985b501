"""A round outlives its worker's silence, and work that cannot go on needs its person."""

import pytest

from tests.support.actor import refused
from tests.support.times import later
from threadbox.model.activity import START, Position
from threadbox.threads.waits.cursor import Cursor

COMMAND = {"kind": "command", "tool": "Bash", "input": {"command": "ls"}}


def ask(agent, round, **more):
    question = {"prompt": "May I?", "action": COMMAND, "round_id": round["round_id"], **more}
    return agent.create_post(thread_id=round["thread"]["thread_id"], questions=[question])["post"]


def stopped_work(person):
    return [(row["section"], row["stopped_work"]) for row in person.rows()]


@pytest.fixture
def round(person, agent):
    person.assign(agent, "First")
    return agent.claim(lease_seconds=60)


def test_a_paused_round_goes_on_any_number_of_times_and_later_input_waits_for_the_next(box, person, agent, round):
    for hours in range(1, 7):
        with later(hours=hours):
            box.run_schedule()
            assert stopped_work(person) == [("stopped", "cut_off")]
            person.reply(round["thread"], f"At {hours}")
            agent.extend_work(round_id=round["round_id"])
            assert (person.thread(round["thread"])["status"], person.rows()[0]["stopped_work"]) == ("running", None)

    with later(hours=7):
        box.run_schedule()
        agent.finish(round)
        assert [each["body"] for each in agent.claim()["inputs"]] == [f"At {hours}" for hours in range(1, 7)]
    assert {each["author"]["kind"] for each in person.posts(round["thread"])} == {"human", "agent"}


@pytest.mark.parametrize("how", ["cancelled", "claimed", "reassigned", "interrupted", "taken by a wait"])
def test_it_is_over_once_its_input_is_gone_and_what_it_asked_is_withdrawn(box, person, agent, other_agent, round, how):
    thread_id, asked = round["thread"]["thread_id"], ask(agent, round)
    with later(hours=1):
        box.run_schedule()
        assert person.question(asked)["state"] == "open"
        if how == "cancelled":
            person.cancel_work(thread_id=thread_id)
        elif how == "claimed":
            agent.claim()
        elif how == "reassigned":
            person.update_thread(thread_id=thread_id, assignee=other_agent.id)
        elif how == "interrupted":
            person.create_post(thread_id=thread_id, body="Instead", interrupt=True)
        else:
            agent.wait_for_reply(thread_id=thread_id, cursor=str(Cursor(thread_id, START)), timeout_seconds=0)

        assert person.question(asked)["state"] == "withdrawn"
        for attempt in (lambda: agent.finish(round), lambda: ask(agent, round)):
            with refused("round_over"):
                attempt()


def test_an_answer_is_received_only_once_that_is_confirmed_and_is_withheld_after_cancel(person, agent, round):
    first, second = ask(agent, round), ask(agent, round)
    person.answer(first, "Allow")
    person.answer(second, "Allow")

    assert agent.keep_asking(post_id=first["post_id"], peek=True)["answers"][0]["choices"] == ["Allow"]
    assert person.question(first)["received"] is False
    agent.keep_asking(post_id=first["post_id"])
    person.cancel_work(thread_id=round["thread"]["thread_id"])

    with refused("round_over"):
        agent.keep_asking(post_id=second["post_id"], peek=True)
    assert [person.question(each)["received"] for each in (first, second)] == [True, False]


def test_finishing_withdraws_only_what_was_bound_to_the_round(person, agent, other_agent, round):
    bound, free = ask(agent, round), ask(agent, round, round_id=None)
    with refused("round_over"):
        ask(other_agent, round)

    agent.finish(round)

    assert [person.question(each)["state"] for each in (bound, free)] == ["withdrawn", "open"]


def test_an_edit_during_a_pause_is_known_when_the_round_goes_on(box, person, agent, round):
    with later(hours=1):
        box.run_schedule()
        person.edit(round["inputs"][0], "Second")
        agent.extend_work(round_id=round["round_id"])

        assert person.get_progress(thread_id=round["thread"]["thread_id"])["input_edited"]


@pytest.mark.parametrize("how", ["retry_work", "cancel_work", "reply", "settle"])
def test_a_failed_round_stays_stopped_after_a_look_until_its_person_acts(person, agent, round, how):
    thread = round["thread"]
    agent.finish(round, body="No disk", failed=True)
    person.mark_looked(thread_id=thread["thread_id"], through_seq=2)
    assert (stopped_work(person), person.rows()[0]["preview"]) == ([("stopped", "failed")], "No disk")

    getattr(person, how)(thread_id=thread["thread_id"]) if "_" in how else getattr(person, how)(thread)

    assert [(section != "stopped", cause) for section, cause in stopped_work(person)] == [(True, None)]


def test_a_failure_that_was_closed_comes_back_with_undo_and_not_with_a_later_post(person, agent, round):
    agent.finish(round, failed=True)
    person.undo(person.close(round["thread"]))
    assert stopped_work(person) == [("stopped", "failed")]

    person.close(round["thread"])
    agent.reply(round["thread"], "By the way")

    assert stopped_work(person) == [("new", None)]


def test_input_is_stopped_after_two_minutes_with_no_worker_and_not_while_one_is_only_busy(box, person, agent):
    person.assign(agent)
    agent.announce_worker(worker="laptop", online_seconds=600)
    for minutes, expected in [(3, ("sent", None)), (11, ("sent", None)), (13, ("stopped", "no_worker"))]:
        with later(minutes=minutes):
            box.run_schedule()
            assert stopped_work(person) == [expected]

    with later(minutes=14):
        agent.claim()
        assert person.rows()[0]["stopped_work"] is None


def test_queued_work_is_offered_after_the_clock_has_gone_back(person, agent):
    task = person.assign(agent)

    with later(hours=-1):
        assert [each["thread_id"] for each in agent.list_work()["items"]] == [task["thread_id"]]
        assert agent.claim()["thread"]["thread_id"] == task["thread_id"]


def test_input_that_a_wait_takes_late_leaves_no_failure_behind(box, person, agent):
    task = person.assign(agent, "Never mind")
    person.cancel_work(thread_id=task["thread_id"])
    person.reply(task, "This instead")

    with later(minutes=3):
        box.run_schedule()
        cursor = str(Cursor(task["thread_id"], Position(1, 1)))
        assert agent.wait_for_reply(cursor=cursor, timeout_seconds=0)["reply"]["body"] == "This instead"

        assert stopped_work(person) == [("quiet", None)]
