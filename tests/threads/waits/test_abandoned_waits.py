"""A function cannot see that its caller has gone, so here an abandoned wait is one whose result nobody uses."""

import pytest

from tests.support.actor import refused
from tests.support.times import later
from tests.support.waiting import wait_while


@pytest.fixture
def task(person, agent):
    task = person.assign(agent, "First")
    agent.finish(agent.claim())
    return task


def inputs(agent):
    round = agent.claim()
    return round and [post["body"] for post in round["inputs"]]


@pytest.mark.parametrize("over", ["a thread", "an agent session"])
def test_input_that_an_abandoned_wait_took_goes_to_a_worker_after_a_minute(person, agent, task, over):
    agent.reply(task, agent_session="s")
    watched = {"thread_id": task["thread_id"]} if over == "a thread" else {"agent_session": "s"}

    waited = wait_while(agent, lambda: person.reply(task, "Second"), **watched)

    assert (waited["reply"]["body"], person.section(task), person.thread(task)["status"]) == ("Second", "quiet", "idle")
    assert inputs(agent) is None
    with later(seconds=61):
        assert len(agent.list_work()["items"]) == 1
        round = agent.claim()
        assert [post["body"] for post in round["inputs"]] == ["Second"]
        agent.finish(round)
    with later(hours=2):
        assert (inputs(agent), agent.list_work()["items"]) == (None, [])


@pytest.mark.parametrize("ending", ["fails", "is cancelled"])
def test_a_round_for_what_an_abandoned_wait_took_can_be_retried_like_any_other(person, agent, task, ending):
    wait_while(agent, lambda: person.reply(task, "Second"), thread_id=task["thread_id"])
    with later(seconds=61):
        round = agent.claim()
        if ending == "fails":
            agent.finish(round, body="No such folder.", failed=True)
            assert person.section(task) == "stopped"
        else:
            person.cancel_work(thread_id=task["thread_id"])
        assert inputs(agent) is None

        person.retry_work(thread_id=task["thread_id"])

        assert person.section(task) != "stopped"
        assert [(each["body"], each["cancelled_by"]) for each in agent.claim()["inputs"]] == [("Second", None)]


SIGNS_OF_LIFE = {
    "a post": lambda agent, task, waited: agent.reply(task, agent_session="s"),
    "the next wait": lambda agent, task, waited: agent.check(task, cursor=waited["cursor"]),
    "the next wait of its session": lambda agent, task, waited: agent.check(agent_session="s", cursor=waited["cursor"]),
    "the same wait again": lambda agent, task, waited: agent.check(task),
}


@pytest.mark.parametrize("sign", SIGNS_OF_LIFE)
def test_input_that_a_live_wait_got_starts_no_round(person, agent, task, sign):
    waited = wait_while(agent, lambda: person.reply(task, "Second"), thread_id=task["thread_id"], agent_session="s")

    SIGNS_OF_LIFE[sign](agent, task, waited)

    with later(hours=2):
        assert inputs(agent) is None


def test_neither_another_session_nor_a_later_round_speaks_for_an_abandoned_wait(person, agent, task):
    wait_while(agent, lambda: person.reply(task, "Second"), thread_id=task["thread_id"], agent_session="killed")
    agent.reply(task, agent_session="another")
    person.reply(task, "Third")
    round = agent.claim()
    agent.reply(task, "Working on the third")
    agent.finish(round)
    person.reply(task, "Fourth")

    with later(seconds=61):
        assert inputs(agent) == ["Second", "Fourth"]


def test_an_answer_that_a_running_round_received_starts_no_second_round(person, agent):
    task = person.assign(agent)
    round = agent.claim(lease_seconds=3600)
    wait_while(agent, lambda: person.reply(task, "Use blue"), thread_id=task["thread_id"], cursor=round["cursor"])

    with later(minutes=30):
        agent.finish(round)
        assert inputs(agent) is None


def test_a_round_that_dies_in_its_wait_gives_back_what_the_wait_took(box, person, agent):
    task = person.assign(agent, "First")
    round = agent.claim(lease_seconds=20)
    wait_while(agent, lambda: person.reply(task, "Second"), thread_id=task["thread_id"], cursor=round["cursor"])

    for seconds in (21, 400):
        with later(seconds=seconds):
            assert inputs(agent) == ["First", "Second"]


def test_cancelling_also_calls_off_what_a_wait_took(person, agent, task):
    wait_while(agent, lambda: person.reply(task, "Second"), thread_id=task["thread_id"])

    person.cancel_work(thread_id=task["thread_id"])

    with later(seconds=61):
        assert inputs(agent) is None


def test_a_close_does_not_lose_what_an_abandoned_wait_took(person, agent, task):
    wait_while(agent, lambda: person.reply(task, "Second"), thread_id=task["thread_id"])

    assert person.close(task)["outcome"] == "closed"

    with later(seconds=61):
        assert inputs(agent) == ["Second"]


def revoke_its_token(sam, agent, group_id):
    [token] = [each for each in sam.list_tokens()["items"] if each["agent_id"] == agent.id]
    sam.revoke_token(token_id=token["token_id"])


LOSSES = {
    "the agent is revoked": ("unauthenticated", lambda sam, agent, group_id: sam.revoke_agent(agent_id=agent.id)),
    "its token is revoked": ("unauthenticated", revoke_its_token),
    "it loses the group": (
        "not_found",
        lambda sam, agent, group_id: sam.update_agent(agent_id=agent.id, group_ids=[sam.new_group(name="Other")]),
    ),
    "its person leaves": (
        "not_found",
        lambda sam, agent, group_id: sam.remove_member(group_id=group_id, person_id=sam.id),
    ),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_an_open_wait_gets_nothing_once_its_access_has_ended(person, loss):
    sam = person.new_person("Sam")
    group_id, agent = person.new_group(sam), sam.new_agent("Cy")
    sent = agent.send_message(body="Hi", group_id=group_id)
    code, lose = LOSSES[loss]

    with refused(code):
        wait_while(agent, lambda: (lose(sam, agent, group_id), person.reply(sent)), thread_id=sent["thread_id"])


def test_an_open_claim_gets_nothing_once_its_agent_is_revoked(person, agent):
    with refused("unauthenticated"):
        wait_while(agent, lambda: (person.assign(agent), person.revoke_agent(agent_id=agent.id)), "claim_work")
