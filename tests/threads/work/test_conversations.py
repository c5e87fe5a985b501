"""The conversations on a person's machines."""

import pytest

from tests.support.conversations import announce, command, in_a_terminal, report, states
from tests.support.machines import new_machine
from tests.support.times import from_now, later

TASK = {"client": "claude-code", "task_id": "4f1c", "agent_session": "4f1c"}


def test_a_workers_conversation_has_the_state_of_its_thread(person, agent):
    task = person.assign(agent)
    round = agent.claim()
    agent.report_conversations(
        reporter="w", machine="laptop", conversations=[{"id": task["thread_id"], "state": "idle"}]
    )
    report(agent, round, command(1, "npm\ntest"))
    seen = [(states(person), person.every("list_conversations")[0]["doing"])]
    asked = agent.ask_to_run(reply_to=person.posts(task)[0]["post_id"], question={"round_id": round["round_id"]})
    seen.append(states(person))
    person.answer(asked, "Allow"), agent.finish(round)
    seen.append(states(person))
    agent.report_conversations(reporter="w", machine="laptop", online_seconds=0)

    assert seen == [({"A task": "running"}, "npm test"), {"A task": "stopped"}, {"A task": "idle"}]
    assert [(each["state"], each["out_of_touch"]) for each in person.every("list_conversations")] == [("ended", False)]


def test_a_silent_machine_is_out_of_touch_until_it_reports_again_and_a_week_later_is_left_out(person, agent):
    in_a_terminal(person, agent, "running")

    with later(minutes=10):
        assert [(each["state"], each["out_of_touch"]) for each in person.every("list_conversations")] == [
            ("ended", True)
        ]
        assert [each["online"] for each in person.every("list_machines")] == [False]
        agent.report_conversations(reporter="terminals", machine="laptop")
        assert states(person) == {"Fix the build": "running"}
    with later(days=8):
        assert states(person) == {}


@pytest.mark.parametrize("on_another_machine", [False, True])
def test_opening_one_makes_its_thread_and_a_reply_finds_it_before_it_has_written(person, agent, on_another_machine):
    agent = new_machine(person).new_agent("Cy") if on_another_machine else agent
    listed = in_a_terminal(person, agent)
    assert (listed["thread_id"], person.rows(sources=["chat"])) == (None, [])

    first, again = (person.open_conversation(conversation_id=listed["conversation_id"])["thread"] for _ in range(2))
    person.reply(first, "Go on")

    assert (first["title"], first["project"]["name"], again["thread_id"]) == (
        "Fix the build",
        "shop",
        first["thread_id"],
    )
    beat = {"reporter": "terminals", "machine": "laptop"}
    assert [agent.report_conversations(**beat, opened=each)["wanted"] for each in ([], ["4f1c"])] == [["4f1c"], []]
    assert agent.send_message(body="Done", request_id="1", **TASK)["thread_id"] == first["thread_id"]
    assert agent.check(agent_session="4f1c")["reply"]["body"] == "Go on"
    assert person.every("list_conversations")[0]["thread_id"] == first["thread_id"]


@pytest.mark.parametrize(
    ("worker", "state", "is_offered"),
    [
        ({}, "ended", True),
        ({}, "idle", False),
        ({"machine": "desktop"}, "ended", False),
        ({"client": "codex"}, "ended", False),
        ({"project": "blog"}, "ended", False),
    ],
)
def test_only_a_worker_of_the_same_client_and_folder_goes_on_with_an_ended_one(
    person, agent, other_agent, worker, state, is_offered
):
    announce(other_agent, **{"client": "claude-code"} | worker)
    in_a_terminal(person, agent, state)
    sent = agent.send_message(body="Done", request_id="1", **TASK)

    [listed] = person.every("list_conversations", thread_id=sent["thread_id"])

    assert (listed["continue_with"] or {}).get("id") == (other_agent.id if is_offered else None)


def test_a_machine_shows_its_projects_and_the_limits_that_have_not_reset(person, agent):
    limits = [{"name": f"{hours} hours", "used_percent": 80, "resets_at": from_now(hours=hours)} for hours in (1, 5)]
    announce(agent, usage_limits=limits)

    with later(hours=2):
        [machine] = person.every("list_machines")

    [worker] = machine["workers"]
    assert (machine["name"], machine["online"], worker["projects"][0]["name"]) == ("laptop", False, "shop")
    assert [each["name"] for each in worker["usage_limits"]] == ["5 hours"]
