"""A round's steps, and what it has used."""

import pytest

from tests.support.actor import Refused
from tests.support.conversations import command, report, steps


@pytest.fixture
def task(person, agent):
    return person.assign(agent)


def test_a_step_is_as_it_was_last_reported_and_stays_after_its_round(person, agent, task):
    round = agent.claim()
    report(agent, round, command(1, status="running"), command(2, "npm run lint", status="running"))
    report(agent, round, command(1, status="failed", exit_code=1, output="2 failed"))
    assert [each["status"] for each in steps(person, task)] == ["failed", "running"]

    agent.finish(round)

    assert [(each["title"], each["status"], each["output"]) for each in steps(person, task)] == [
        ("npm test", "failed", "2 failed"),
        ("npm run lint", "stopped", ""),
    ]


def test_steps_make_no_post_push_or_unread_mark_and_a_batch_is_two_writes(
    box, person, agent, task, phone, push_service
):
    round = agent.claim()
    report(agent, round, command(1))
    before = (person.thread(task), person.rows(), person.list_changes()["cursor"])

    with box.storage_calls() as calls:
        report(agent, round, *map(command, range(2, 30)))

    assert (person.thread(task), person.rows(), person.list_changes()["cursor"]) == before
    assert push_service.received == []
    assert [len(request["TransactItems"]) for action, request in calls if action == "TransactWriteItems"] == [2]


@pytest.mark.parametrize("order", ["oldest", "newest"])
def test_paging_reaches_every_step_of_every_round_once(person, agent, task, order):
    for _ in range(3):
        round = agent.claim()
        for number in range(1, 6):
            report(agent, round, command(number, status="running"), *[command(number - 1)] * (number > 1))
        agent.finish(round), person.reply(task)

    listed = [(each["round"], each["number"]) for each in steps(person, task, order=order, limit=2)]

    assert listed == sorted(
        ((round, number) for round in (1, 2, 3) for number in range(1, 6)), reverse=order == "newest"
    )
    assert {each["round"] for each in steps(person, task, round=2, order=order, limit=2)} == {2}


def test_no_agent_reads_steps_and_only_the_rounds_own_writes_them(person, agent, other_agent, task):
    round = agent.claim()
    for attempt in (lambda: steps(other_agent, task), lambda: report(other_agent, round, command(1))):
        with pytest.raises(Refused, match="forbidden"):
            attempt()
    person.cancel_work(thread_id=task["thread_id"])
    with pytest.raises(Refused, match="round_over"):
        report(agent, round, command(1))


def test_usage_adds_up_and_is_null_where_nothing_was_reported(person, agent, task):
    def usage():
        found = person.get_usage(thread_id=task["thread_id"])
        return [found[name] for name in ("input_tokens", "output_tokens", "cost_usd", "context_tokens")]

    assert usage() == [None] * 4
    for tokens in (100, 30):
        report(agent, round := agent.claim(), usage={"input_tokens": 1})
        report(agent, round, usage={"input_tokens": tokens, "output_tokens": 5, "context_tokens": tokens})
        agent.finish(round), person.reply(task)

    assert usage() == [130, 10, None, 30]
