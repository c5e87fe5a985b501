"""Connecting another machine, and what its credential can do."""

import pytest

from tests.support.actor import Actor, refused, sign_in
from tests.support.machines import begin_login, collect, new_machine
from tests.support.times import later
from threadbox.common import ids


def titles(person):
    return [row["title"] for row in person.rows()]


def test_it_gets_its_credential_once_its_code_is_allowed(box, person):
    code = begin_login(box)
    assert collect(box, code).json() == {"token": None}
    assert person.get_machine_login(code=f" {code.lower().replace('-', ' ')} ") == {"name": "Build box"}

    person.allow_machine(code=code)

    assert collect(box, code, "another" * 8).status_code == 404
    token = collect(box, code).json()["token"]
    assert collect(box, code).json()["token"] == token
    assert Actor(box, token).get_profile()["machine"] == "Build box"
    with refused("not_found", "code"):
        person.new_person("Sam").allow_machine(code=code)


def test_a_code_lasts_ten_minutes_and_only_a_person_allows_it(box, person, agent):
    code = begin_login(box)

    for outsider in (agent, new_machine(person)):
        with refused("forbidden"):
            outsider.allow_machine(code=code)
    with later(minutes=10), refused("not_found", "code"):
        person.allow_machine(code=code)


def test_it_cannot_answer_read_sign_in_or_widen_anything(person, agent):
    asked, machine = agent.ask(), new_machine(person)
    own = machine.new_agent("Cy")

    for attempt in (
        lambda: machine.answer(asked, "Yes"),
        lambda: machine.posts(asked),
        machine.create_sign_in_link,
        machine.create_token,
        lambda: machine.update_agent(agent_id=own.id, may_read_all=True),
        lambda: machine.update_profile(name="Somebody"),
    ):
        with refused("forbidden"):
            attempt()
    for attempt in (lambda: machine.create_token(agent_id=agent.id), lambda: own.posts(asked)):
        with refused("not_found"):
            attempt()
    assert [each["id"] for each in machine.list_agents()["items"]] == [own.id]
    assert machine.request("GET", "/app/settings").status_code == 403


def test_it_names_a_default_agent_only_where_there_is_none(person):
    machine = new_machine(person)
    first, second = machine.new_agent("Cy"), machine.new_agent("Di")

    machine.update_profile(default_agent_id=first.id)

    with refused("forbidden"):
        machine.update_profile(default_agent_id=second.id)
    assert person.get_profile()["default_agent_id"] == first.id


@pytest.mark.parametrize("trusted", [False, True])
def test_its_agents_give_each_other_work_and_others_only_if_the_person_said_so(person, agent, trusted):
    sent, machine = agent.send_message(body="Hi"), new_machine(person, may_read_all=trusted, may_start_work=trusted)
    one, other = machine.new_agent("Cy"), machine.new_agent("Di")

    one.assign(other), one.assign(agent)

    assert (bool(other.claim()), bool(agent.claim())) == (True, trusted)
    assert (sent["thread_id"] in str(one.list_topics())) == trusted


def test_revoking_it_ends_its_agents_and_their_questions_for_good(box, person, agent):
    person.allow_machine(code=(code := begin_login(box)))
    machine = Actor(box, collect(box, code).json()["token"])
    own = machine.new_agent("Cy")
    asked = own.ask()

    person.revoke_token(token_id=ids.token_id(machine.token))
    box.run_schedule()

    for actor in (machine, own, Actor(box, collect(box, code).json()["token"])):
        with refused("unauthenticated"):
            actor.get_profile()
    assert person.question(asked)["state"] == "withdrawn"
    assert [each["id"] for each in person.list_agents()["items"]] == [agent.id]


def test_a_new_machine_or_sign_in_is_a_notice_and_a_push_that_no_device_can_turn_off(box, person, phone):
    person.update_device(device_id=person.list_devices()["items"][0]["device_id"], kinds=[])

    new_machine(person)
    sign_in(box, person.create_sign_in_link()["link"])

    assert titles(person) == ["New sign-in: A browser", "New machine: Build box"]
    assert [each["title"] for each in phone.shown] == [f"Threadbox · {each}" for each in reversed(titles(person))]


def test_the_first_sign_in_has_nobody_to_tell(box, person):
    sign_in(box, person.create_sign_in_link()["link"])

    assert titles(person) == []
