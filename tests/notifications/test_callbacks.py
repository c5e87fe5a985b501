"""Subscriptions and their signed callbacks."""

import json

import pytest

from tests.support.times import later


def test_each_kind_of_activity_arrives_signed_and_the_subscribers_own_does_not(person, agent, receiver):
    subscription_id = receiver.subscribe(agent)["subscription_id"]
    sent = agent.ask()

    reply = person.reply(sent, "First")
    person.edit(reply, "Second")
    person.close_question(post_id=sent["post_id"])
    person.update_thread(thread_id=sent["thread_id"], tags=["urgent"])
    person.close(sent)
    agent.send_test_callback(subscription_id=subscription_id)

    assert [event["type"] for event in receiver.events] == [
        "post",
        "edit",
        "request_ended",
        "tags",
        "lifecycle",
        "test",
    ]
    assert receiver.bodies[:2] == ["First", "Second"]
    assert {
        "post_id": reply["post_id"],
        "activity_id": reply["activity_id"],
        "url": reply["url"],
    }.items() <= receiver.events[0]["data"].items()
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 6


@pytest.mark.parametrize("by", ["group_id", "thread_id", "tag", "kinds", "mentions_only"])
def test_a_filter_takes_only_what_matches(person, agent, receiver, by):
    group_id = person.new_group()
    wanted = person.create_topic(body="Before", group_id=group_id, tags=["Ops"])["post"]
    value = {
        "group_id": group_id,
        "thread_id": wanted["thread_id"],
        "tag": "ops",
        "kinds": ["edit"],
        "mentions_only": True,
    }
    receiver.subscribe(agent, **{by: value[by]})

    person.send_message(body="Elsewhere")
    person.edit(wanted, "Wanted", mentions=[agent.mention])

    assert receiver.bodies == ["Wanted"]


@pytest.mark.parametrize("loss", ["group", "agent", "token", "subscription"])
def test_access_is_checked_at_delivery(box, person, receiver, loss):
    group_id = person.new_group()
    agent = person.new_agent("Cy", group_ids=[group_id])
    subscribed = receiver.subscribe(agent)
    person.send_message(body="At home"), person.send_message(body="Allowed", group_id=group_id)

    with box.holding_queue():
        person.send_message(body="Too late", group_id=group_id)
        if loss == "group":
            person.update_agent(agent_id=agent.id, group_ids=[person.new_group(name="Other")])
        elif loss == "agent":
            person.revoke_agent(agent_id=agent.id)
        elif loss == "token":
            person.revoke_token(
                token_id=next(each["token_id"] for each in person.every("list_tokens") if each["agent_id"])
            )
        else:
            person.unsubscribe(subscription_id=subscribed["subscription_id"])

    assert receiver.bodies == ["Allowed"]


def test_failures_back_off_for_a_day_under_one_id_and_raise_one_notice(person, agent, receiver, moved):
    receiver.subscribe(agent, tag="ops")
    receiver.statuses = [500] * 100
    topic = person.create_topic(body="One", tags=["ops"])["post"]
    person.reply(topic)

    for hours in range(1, 32):
        with moved(later(hours=hours)):
            assert ("notices" in {row["source"] for row in person.rows()}) <= (hours >= 24)

    assert 20 < len(receiver.requests) < 40
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 2
    assert [row["title"] for row in person.rows() if row["source"] == "notices"] == ["A callback failed: 127.0.0.1"]


def test_410_disables_the_subscription_and_raises_a_notice(person, agent, receiver):
    receiver.subscribe(agent)
    receiver.statuses = [410]

    person.send_message(body="One"), person.send_message(body="Two")

    [notice] = [row for row in person.rows() if row["source"] == "notices"]
    assert (notice["author"]["kind"], len(receiver.requests)) == ("system", 1)
    assert agent.list_subscriptions()["items"][0]["disabled"]


def test_the_secret_is_shown_once_and_stored_nowhere_in_the_table(box, agent, other_agent, person):
    first, again = (agent.subscribe(url="https://hooks.example.com/a", request_id="once") for _ in range(2))

    assert (first["secret"][:6], again["secret"]) == ("whsec_", None)
    assert first["secret"][6:] not in json.dumps(box.items())
    assert (len(person.list_subscriptions()["items"]), other_agent.list_subscriptions()["items"]) == (1, [])
