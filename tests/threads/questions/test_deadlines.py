import pytest

from tests.support.actor import refused
from tests.support.times import from_now, later
from threadbox.common import clock


def test_a_question_without_a_deadline_waits_for_ever(box, person, agent):
    sent = agent.ask(default="Yes")

    with later(days=3000):
        box.run_schedule()
        assert (agent.check(sent)["status"], person.section(sent)) == ("waiting", "waiting")


def test_at_its_deadline_the_agent_gets_its_own_default_marked_as_not_an_answer(box, person, agent):
    sent = agent.ask(expires_at=from_now(minutes=10), default="No", stopped=True, agent_session="s")
    with later(minutes=9):
        box.run_schedule()
        assert agent.check(sent)["status"] == "waiting"

    with later(minutes=11):
        assert [box.run_schedule(), box.run_schedule()] == [1, 0]

    for waited in (agent.check(sent), agent.check(agent_session="s", cursor=sent["cursor"])):
        assert (waited["status"], waited["reply"], waited["from_own_person"]) == ("expired", None, False)
        assert (waited["question"]["default"], waited["question"]["state"]) == ("No", "expired")
    assert person.section(sent) == "new"


def test_commands_test_the_deadline_themselves_before_the_schedule_runs(person, agent):
    sent = agent.ask(expires_at=from_now(minutes=10))

    with later(minutes=11):
        with refused("question_closed"):
            person.answer(sent, "Yes")
        with refused("question_closed"):
            person.close_question(post_id=sent["post_id"])
        assert agent.close(sent)["outcome"] == "closed"


def test_an_answer_that_races_the_schedule_and_wins_stands(box, person, agent):
    sent = agent.ask(expires_at=from_now(minutes=10))
    in_time = clock.now()

    def answer():
        with clock.stopped_at(in_time):
            person.answer(sent, "Yes")

    with later(minutes=11), box.interrupted_by(answer):
        box.run_schedule()

    assert agent.check(sent)["status"] == "replied"
    assert [post["questions"][0]["state"] for post in person.posts(sent)[:1]] == ["answered"]
    assert not [item for item in box.items() if item["kind"] == {"S": "timer"}]


def test_each_question_has_its_own_deadline(box, person, agent):
    sent = agent.send_message(questions=[{"prompt": "Soon?", "expires_at": from_now(minutes=1)}, {"prompt": "Ever?"}])

    with later(minutes=2):
        box.run_schedule()
        person.answer(sent, key="q2", text="Yes")

    assert [question["state"] for question in person.posts(sent)[0]["questions"]] == ["expired", "answered"]


@pytest.mark.parametrize(
    "time", ["2020-01-01T00:00:00Z", "2099-01-01T00:00:00", "soon", "9999-12-31T23:59:59-23:00", 5]
)
def test_a_deadline_must_be_a_time_ahead_with_a_zone(agent, time):
    with refused("validation_error", "questions.0.expires_at"):
        agent.ask(expires_at=time)


def test_a_deadline_comes_back_in_utc(agent):
    assert agent.ask(expires_at="2099-01-01 09:00+02:00")["questions"][0]["expires_at"] == "2099-01-01T07:00:00Z"
