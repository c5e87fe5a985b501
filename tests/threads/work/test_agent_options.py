"""A thread's model, effort and mode."""

import pytest

from tests.support.actor import Refused
from tests.support.conversations import MENU, announce, choose, options, report


@pytest.fixture
def task(person, agent):
    announce(agent), announce(agent, "blog")
    return person.assign(agent, project="shop")


def test_choices_add_up_and_are_remembered_for_the_project(person, agent, task):
    assert options(person, task) == MENU["usual"]
    choose(person, task, mode="acceptEdits"), choose(person, task, effort="high")

    chosen = {"model": "large", "effort": "high", "mode": "acceptEdits"}
    assert [options(person, each) for each in (task, person.assign(agent, project="Shop"))] == [chosen, chosen]
    assert person.get_agent_options(agent_id=agent.id, project="shop")["current"] == chosen
    assert options(person, person.assign(agent, project="blog")) == MENU["usual"]

    person.update_thread(thread_id=task["thread_id"], clear=["agent_options"])

    assert [options(person, each) for each in (task, person.assign(agent, project="shop"))] == [MENU["usual"]] * 2


@pytest.mark.parametrize("mode", ["anything", "plan"])
def test_planning_and_a_mode_that_does_not_ask_are_chosen_anew_each_time(person, agent, task, mode):
    choose(person, task, mode=mode)

    assert options(person, person.assign(agent, project="shop"))["mode"] == "default"


def test_work_that_an_agent_gives_does_not_get_the_remembered_mode(person, agent, task):
    choose(person, task, mode="acceptEdits")

    assert options(person, agent.delegate(task, agent))["mode"] == "default"


def test_only_the_agents_own_person_chooses(person, agent, other_agent):
    sam = person.new_person("Sam")
    person.update_agent(agent_id=agent.id, shared_group_ids=[group_id := person.new_group(sam)])
    task = person.assign(agent, group_id=group_id)

    for who in (agent, other_agent, sam):
        with pytest.raises(Refused, match="forbidden"):
            choose(who, task, mode="acceptEdits")
        with pytest.raises(Refused, match="forbidden"):
            who.update_thread(thread_id=task["thread_id"], clear=["agent_options"])
        with pytest.raises(Refused, match="forbidden"):
            who.assign(agent, group_id=group_id, agent_options={"mode": "acceptEdits"})


@pytest.mark.parametrize("given", [{"model": "huge"}, {"mode": "yolo"}, {"model": "small", "effort": "high"}])
def test_what_the_client_does_not_offer_is_refused_by_name(person, task, given):
    with pytest.raises(Refused, match=f"does not offer that {[*given][-1]}"):
        choose(person, task, **given)


def test_another_agent_starts_with_its_own_options(person, task, other_agent):
    choose(person, task, mode="anything")

    assert person.update_thread(thread_id=task["thread_id"], assignee=other_agent.id)["thread"]["agent_options"] is None


def test_the_mode_shown_is_the_agents_own_until_the_person_chooses_again(person, agent, task):
    choose(person, task, mode="default")
    round = agent.claim()
    version = agent.get_round(round_id=round["round_id"])["mode_version"]
    report(agent, round, in_use=MENU["usual"] | {"mode": "acceptEdits"}, mode_version=version)
    assert options(person, task)["mode"] == "acceptEdits"

    choose(person, task, mode="default", model="small")

    shown = person.get_agent_options(thread_id=task["thread_id"])
    assert (shown["current"]["mode"], shown["from_next_round"]) == ("default", ["model", "mode"])
    assert agent.get_round(round_id=round["round_id"])["mode_version"] > version


@pytest.mark.parametrize(
    ("body", "title"),
    [("/plan Paint it", "Paint it"), (" /PLAN\n\nPaint", "Paint"), ("/plan", "/plan"), ("/planet", "/planet")],
)
def test_a_title_leaves_out_the_request_for_a_plan(person, agent, body, title):
    assert person.assign(agent, body)["title"] == title


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("/work/shop/src/a.py", "src/a.py"),
        *((each, each) for each in ("/work/shop/../a", "/work/shop-2/a", "/work/shop//etc/passwd", "/work/shop/~/a")),
    ],
)
def test_a_path_is_shown_from_the_worktree_only_where_that_hides_nothing(person, agent, path, shown):
    action = {"kind": "edit", "tool": "Write", "input": {"file_path": path, "content": "x"}}
    asked = agent.ask_to(action | {"cwd": "/work/shop", "in_worktree": True})

    lines = person.row(asked)["question"]["approval"]["action"].splitlines()
    assert [lines[0], lines[-1]] == [shown, "Write in this thread’s worktree"]
