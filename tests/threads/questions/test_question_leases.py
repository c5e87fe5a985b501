import pytest

from tests.support.actor import refused
from tests.support.times import later

LEASED = {"lease_seconds": 90}


@pytest.fixture
def asked(agent):
    return agent.ask_to_run(question=LEASED, agent_session="s")


def test_a_question_whose_asker_goes_silent_ends_by_itself_and_says_so(box, person, agent, asked):
    with later(seconds=60):
        agent.keep_asking(post_id=asked["post_id"])
    with later(seconds=140):
        box.run_schedule()
        assert person.section(asked) == "stopped"

    with later(seconds=160):
        with refused("question_closed"):
            person.answer(asked, "Allow")
        box.run_schedule()

    question = person.question(asked)
    assert (question["state"], "went silent" in question["ended_because"]) == ("expired", True)
    assert (person.section(asked), box.run_schedule()) == ("new", 0)


def test_a_renewal_that_races_the_schedule_keeps_the_question(box, person, agent, asked):
    with later(seconds=100), box.interrupted_by(lambda: agent.keep_asking(post_id=asked["post_id"])):
        box.run_schedule()

    assert person.question(asked)["state"] == "open"


def test_looking_for_the_answer_writes_nothing_while_the_lease_is_fresh(box, agent, asked):
    with box.storage_calls() as calls:
        assert agent.keep_asking(post_id=asked["post_id"])["answers"] == []

    assert {action for action, _ in calls} == {"BatchGetItem"}


def test_only_the_asker_collects_the_answer_and_no_wait_or_round_gets_it(person, agent, other_agent):
    task = person.assign(agent)
    round = agent.claim()
    asked = agent.ask_to_run(question=LEASED, reply_to=round["inputs"][0]["post_id"], agent_session="s")
    person.answer(asked, "Deny", text="Not now")
    assert person.section(asked) == "sent"

    with refused("forbidden"):
        other_agent.keep_asking(post_id=asked["post_id"])
    collected = agent.keep_asking(post_id=asked["post_id"])

    assert ([each["text"] for each in collected["answers"]], collected["unread_reply"]) == (["Not now"], False)
    assert person.section(asked) == "quiet"
    assert agent.check(asked, cursor=asked["cursor"])["status"] == agent.check(agent_session="s")["status"] == "waiting"
    agent.finish(round)
    assert person.thread(task)["status"] == "idle"


def test_collecting_passes_over_no_earlier_reply(person, agent):
    own = agent.ask("Which?", agent_session="s")
    person.answer(own, "Yes")
    asked = agent.ask_to_run(question=LEASED, agent_session="s")
    person.answer(asked, "Allow")

    assert agent.keep_asking(post_id=asked["post_id"])["unread_reply"]
    assert agent.check(own)["reply"]["answers"][0]["choices"] == ["Yes"]


@pytest.mark.parametrize("more", [{"text": "But not in production"}, {"body": "But not in production"}])
def test_words_beside_an_allow_are_a_reply_too(person, agent, asked, more):
    person.answer(asked, "Allow", **more)

    assert agent.keep_asking(post_id=asked["post_id"])["unread_reply"]
    assert "But not in production" in str(agent.check(asked)["reply"])


def test_a_withdrawal_keeps_its_reason_and_cancels_the_push(box, person, agent, phone):
    with box.holding_queue():
        asked = agent.ask_to_run(question=LEASED)
        agent.close_question(post_id=asked["post_id"], reason="Answered in the terminal.")

    with refused("question_closed") as refusal:
        person.answer(asked, "Allow")
    assert "Answered in the terminal." in refusal.value.message
    with later(days=1):
        assert (phone.shown, box.run_schedule()) == ([], 0)
