"""Nothing goes on waiting for an agent or a person that can no longer reach it."""

import json

import pytest

from tests.fakes.channels import paired
from tests.support.times import later

DEPARTURES = {
    "the agent is revoked": lambda admin, sam, agent, group_id: sam.revoke_agent(agent_id=agent.id),
    "it loses the group": lambda admin, sam, agent, group_id: sam.update_agent(
        agent_id=agent.id, group_ids=[sam.new_group(name="Other")]
    ),
    "its person leaves": lambda admin, sam, agent, group_id: sam.remove_member(group_id=group_id, person_id=sam.id),
    "its person is removed": lambda admin, sam, agent, group_id: admin.remove_person(person_id=sam.id),
}


@pytest.fixture
def team(person):
    sam = person.new_person("Sam")
    group_id, agent = person.new_group(sam), sam.new_agent("Cy")
    sam.update_agent(agent_id=agent.id, shared_group_ids=[group_id])
    return sam, agent, group_id


@pytest.mark.parametrize("departure", DEPARTURES)
def test_its_requests_end_and_no_longer_keep_a_thread_open(box, person, team, departure):
    _, agent, group_id = team
    asked = agent.ask(stopped=True, group_id=group_id)
    agent.reply(asked, needs_human_input=True)

    DEPARTURES[departure](person, *team)
    box.run_schedule()

    question = person.question(asked)
    assert (question["state"], "no longer" in question["ended_because"]) == ("withdrawn", True)
    assert person.close(asked)["outcome"] == "closed"


@pytest.mark.parametrize("departure", [*DEPARTURES, "its person only reads"])
def test_no_input_queues_for_it(person, team, departure):
    sam, agent, group_id = team
    task = person.assign(agent, group_id=group_id)
    agent.finish(agent.claim())

    if departure in DEPARTURES:
        DEPARTURES[departure](person, *team)
    else:
        person.set_member(group_id=group_id, person_id=sam.id, role="reader")
    person.reply(task)

    assert person.thread(task)["status"] == "idle"


def test_a_revoked_agent_is_not_stopped_and_does_not_escalate_and_the_others_still_do(box, person, agent, other_agent):
    with paired("whatsapp", person) as chat:
        person.update_profile(escalation={"after_minutes": 5})
        gone = [agent.ask("From Ada?", stopped=True) for _ in range(25)]
        stays = other_agent.ask("From Bo?", stopped=True, reply_to=gone[0]["post_id"])

        person.revoke_agent(agent_id=agent.id)
        box.run_schedule()
        with later(minutes=6):
            box.run_schedule()

    assert [row["thread_id"] for row in person.rows() if row["section"] == "stopped"] == [stays["thread_id"]]
    assert ["From Bo?" in text for text in chat.texts] == [True]


def test_a_question_that_had_no_row_yet_ends_too(box, person, agent):
    with box.holding_stream():
        asked = agent.ask(stopped=True)
        person.revoke_agent(agent_id=agent.id)
        box.run_schedule()

    with later(minutes=6):
        box.run_schedule()

    assert person.question(asked)["state"] == "withdrawn"


def test_so_does_one_whose_row_comes_long_after(box, person, agent):
    with box.holding_stream():
        asked = agent.ask(stopped=True)
        person.revoke_agent(agent_id=agent.id)
        with later(minutes=6):
            box.run_schedule(), box.host.catch_up(), box.run_schedule()

    assert person.question(asked)["state"] == "withdrawn"


def test_a_question_in_a_closed_thread_ends_when_the_thread_comes_back(box, person, agent):
    asked = agent.ask(stopped=True)
    person.close(asked)
    person.revoke_agent(agent_id=agent.id)

    with later(minutes=6):
        box.run_schedule()
        person.restore_thread(thread_id=asked["thread_id"])
        box.run_schedule()

    assert person.question(asked)["state"] == "withdrawn"


def test_the_hourly_check_ends_what_an_earlier_departure_left(box, person, agent):
    asked = agent.ask(stopped=True)
    person.revoke_agent(agent_id=agent.id)

    box.invoke("Reconcile")

    assert person.question(asked)["state"] == "withdrawn"


def test_a_removed_person_leaves_their_groups(box, person, team):
    person.remove_person(person_id=team[0].id)

    [group] = [json.loads(item["data"]["S"]) for item in box.items() if item["kind"]["S"] == "group"]
    assert group["member_ids"] == [person.id]
