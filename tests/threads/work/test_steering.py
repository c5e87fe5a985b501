"""Input that is sent while a round runs, and work that waits for a usage limit."""

import pytest

from tests.support.actor import Refused
from tests.support.conversations import input_state
from tests.support.times import from_now, later


@pytest.fixture
def task(person, agent):
    return person.assign(agent)


@pytest.fixture
def round(agent, task):
    return agent.claim(lease_seconds=60)


def take(agent, round, post, **more):
    return agent.take_input(round_id=round["round_id"], post_id=post["post_id"], **more)["taken"]


def next_inputs(agent):
    return [each["body"] for each in (agent.claim() or {"inputs": []})["inputs"]]


def test_each_message_shows_what_became_of_it_and_arrives_once(person, agent, task, round):
    waits, joins, withdrawn = (person.reply(task, each, steer=each != "Later") for each in ("Later", "Now", "Never"))
    assert [input_state(person, each) for each in (waits, joins)] == ["waiting", "steering"]
    person.withdraw_input(post_id=withdrawn["post_id"])
    assert agent.get_round(round_id=round["round_id"])["steering"] == [joins["post_id"]]

    assert [take(agent, round, each) for each in (waits, joins, joins, withdrawn)] == [False, True, False, False]
    interrupts = person.reply(task, "Stop", interrupt=True)

    assert next_inputs(agent) == ["Later", "Stop"]
    states = [input_state(person, each) for each in (waits, joins, withdrawn, interrupts)]
    assert states == [None, "joined", "withdrawn", "interrupted"]


def test_a_take_whose_answer_was_lost_is_still_a_take(person, agent, task, round):
    post = person.reply(task, steer=True)

    assert [take(agent, round, post, request_id="take") for _ in range(2)] == [True, True]


def test_a_message_that_no_round_took_is_the_next_rounds(person, agent, task, round):
    post = person.reply(task, "Now", steer=True)
    agent.finish(round)

    assert (input_state(person, post), next_inputs(agent)) == ("waiting", ["Now"])


def test_a_message_that_joined_a_round_which_died_is_run_again_with_it(box, person, agent, task, round):
    take(agent, round, person.reply(task, "Now", steer=True))

    with later(minutes=2):
        box.run_schedule()
        assert next_inputs(agent) == ["A task", "Now"]


def test_of_a_take_and_a_withdrawal_only_one_wins(box, person, agent, task, round):
    post = person.reply(task, steer=True)

    with box.interrupted_by(lambda: take(agent, round, post)), pytest.raises(Refused, match="no longer waits"):
        person.withdraw_input(post_id=post["post_id"])

    assert input_state(person, post) == "joined"


def test_withdrawing_all_that_is_queued_leaves_nothing_sent_and_can_be_repeated(person, agent, task):
    for _ in range(2):
        thread = person.withdraw_input(post_id=person.posts(task)[0]["post_id"])["thread"]

    assert (thread["status"], person.section(task), next_inputs(agent)) == ("idle", "quiet", [])


def test_only_the_agents_own_person_steers_and_only_an_author_withdraws(person, agent):
    sam = person.new_person("Sam")
    person.update_agent(agent_id=agent.id, shared_group_ids=[group_id := person.new_group(sam)])
    task = person.assign(agent, group_id=group_id)
    round, own, theirs = agent.claim(), person.reply(task), sam.reply(task, steer=True)

    assert not take(agent, round, theirs)
    with pytest.raises(Refused, match="Only its author"):
        sam.withdraw_input(post_id=own["post_id"])


def test_a_thread_that_waits_for_its_person_is_not_being_answered(person, agent, task, round):
    asked = agent.ask_to_run(reply_to=person.posts(task)[0]["post_id"])
    assert (person.row(task)["running"], person.thread(task)["waits_for_person"]) == (False, True)

    person.answer(asked, "Allow")

    assert person.row(task)["running"]


@pytest.mark.parametrize("meanwhile", [None, "cancel_work", "close"])
def test_work_continues_at_the_reset_unless_it_was_called_off(box, person, agent, task, round, meanwhile):
    agent.finish(round, failed=True, resets_at=from_now(hours=2))
    assert person.section(task) == "stopped"
    person.retry_work(thread_id=task["thread_id"], at_reset=True)
    assert person.section(task) != "stopped"
    if meanwhile:
        person.close(task) if meanwhile == "close" else person.cancel_work(thread_id=task["thread_id"])

    with later(hours=1):
        box.run_schedule()
        assert next_inputs(agent) == []
    with later(hours=2, minutes=1):
        box.run_schedule()
        assert next_inputs(agent) == ([] if meanwhile else ["A task"])


def test_nothing_continues_unasked_or_a_second_time(box, person, agent, task, round):
    agent.finish(round, failed=True, resets_at=from_now(hours=1))
    person.retry_work(thread_id=task["thread_id"], at_reset=True)
    with later(hours=1, minutes=1):
        box.run_schedule()
        agent.finish(agent.claim(), failed=True, resets_at=from_now(hours=1))

    with later(hours=3):
        box.run_schedule()
        assert (next_inputs(agent), person.section(task)) == ([], "stopped")


@pytest.mark.parametrize("ending", ["cancelled", "failed"])
def test_a_retry_has_the_correction_that_joined_the_round(person, agent, ending):
    thread, round_id = person.assign(agent), agent.claim(lease_seconds=60)["round_id"]
    correction = person.reply(thread, "Not in production", steer=True)
    agent.take_input(round_id=round_id, post_id=correction["post_id"])
    if ending == "cancelled":
        person.cancel_work(thread_id=thread["thread_id"])
    else:
        agent.finish_work(round_id=round_id, body="No luck", failed=True)

    person.retry_work(thread_id=thread["thread_id"])

    inputs = [(each["body"], each["cancelled_by"]) for each in agent.claim()["inputs"]]
    assert inputs == [("A task", None), ("Not in production", None)]
