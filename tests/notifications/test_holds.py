"""Locks, quiet hours and snooze."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.support.actor import refused
from tests.support.times import at, from_now, later


def test_a_lock_pauses_and_unlocking_delivers_what_is_still_eligible(box, person, agent, other_agent, phone, receiver):
    receiver.subscribe(other_agent, kinds=["post"])
    person.set_account(person_id=person.id, locked=True)
    answered, waiting = agent.ask("Answered"), agent.ask("Waiting")
    person.answer(answered, "Yes")
    box.run_schedule()
    assert (waiting["notification"]["status"], phone.requests, receiver.requests) == ("paused", [], [])

    person.set_account(person_id=person.id, locked=False)
    box.run_schedule()

    assert (phone.bodies, len(receiver.events)) == (["Waiting"], 3)


def test_an_unlock_that_races_the_pause_still_delivers(box, person, agent, phone):
    person.set_account(person_id=person.id, locked=True)
    with box.holding_queue() as queued:
        agent.ask()
        event = {"Records": [{"messageId": "1", "body": queued.pop().body}]}

    def unlock():
        person.set_account(person_id=person.id, locked=False)
        box.invoke("Due")

    with box.interrupted_by(unlock):
        box.invoke("Sender", event)

    assert len(phone.pushes) == 1


def test_more_are_released_than_one_transaction_holds(box, person, agent, push_service):
    phones = [push_service.register(person) for _ in range(9)]
    person.set_account(person_id=person.id, locked=True)
    for _ in range(6):
        agent.ask()

    person.set_account(person_id=person.id, locked=False)
    box.run_schedule()

    assert [len(phone.pushes) for phone in phones] == [6] * 9


@pytest.mark.parametrize(
    ("start", "end", "asked", "released"),
    [
        ("22:00", "07:00", "2031-01-10T23:30+01:00", "2031-01-11T07:00+01:00"),
        ("22:00", "07:00", "2031-01-11T00:30+01:00", "2031-01-11T07:00+01:00"),
        ("22", "7:00", "2031-03-29T23:00+01:00", "2031-03-30T07:00+02:00"),
        ("22:00", "07:00", "2031-10-25T23:00+02:00", "2031-10-26T07:00+01:00"),
        ("22:00", "02:30", "2031-03-29T23:00+01:00", "2031-03-30T03:00+02:00"),
        ("13:00", "14:00", "2031-06-01T13:00+02:00", "2031-06-01T14:00+02:00"),
    ],
    ids=["before midnight", "after midnight", "a short night", "a long night", "the end is skipped", "by day"],
)
def test_quiet_hours_hold_until_their_end_on_the_persons_clock(
    person, agent, phone, moved, start, end, asked, released
):
    person.update_profile(time_zone="Europe/Berlin", quiet_hours={"start": start, "end": end})

    with moved(at(asked)):
        assert agent.ask(stopped=True)["notification"]["status"] == "paused"
    with moved(at((datetime.fromisoformat(released) - timedelta(seconds=1)).isoformat())):
        assert phone.requests == []
    with moved(at(released)):
        assert len(phone.pushes) == 1
        assert agent.ask()["notification"]["status"] == "queued"


def test_a_stopped_agent_can_be_let_through_and_ending_quiet_hours_releases_the_rest(box, person, agent, phone, moved):
    person.update_profile(quiet_hours={"start": "22:00", "end": "07:00", "except_stopped": True})

    with moved(at("2031-01-10T23:00Z")):
        agent.ask("Can wait"), agent.ask("Stopped", stopped=True)
        assert phone.bodies == ["Stopped"]
        person.update_profile(clear=["quiet_hours"])
        box.run_schedule()

    assert phone.bodies == ["Stopped", "Can wait"]


@pytest.mark.parametrize("ending", ["its time", "waking", "a new request"])
def test_a_snooze_holds_its_threads_pushes(box, person, agent, phone, moved, ending):
    sent = agent.send_message(body="News")
    person.snooze_thread(thread_id=sent["thread_id"], until=from_now(hours=1))
    mention = agent.create_post(thread_id=sent["thread_id"], body="Held", mentions=[person.mention])
    assert (mention["notification"]["status"], phone.requests) == ("paused", [])

    if ending == "waking":
        person.snooze_thread(thread_id=sent["thread_id"])
    elif ending == "a new request":
        agent.ask("New", reply_to=sent["post_id"])

    with moved(later(minutes=61 if ending == "its time" else 0)):
        assert phone.bodies[-1:] == ["Held"]


@pytest.mark.parametrize(
    "hours", [{"start": "25:00", "end": "07:00"}, {"start": "7", "end": "07:00"}, {"start": "22:00"}]
)
def test_quiet_hours_that_mean_nothing_are_refused(person, hours):
    with refused("validation_error") as refusal:
        person.update_profile(quiet_hours=hours)

    assert refusal.value.field.startswith("quiet_hours")


@pytest.mark.parametrize(("chosen", "status"), [(None, "paused"), ("UTC", "queued")])
def test_quiet_hours_follow_the_devices_zone_unless_one_is_chosen(person, agent, phone, chosen, status):
    there = datetime.now(ZoneInfo("Asia/Tokyo"))
    quiet = {"start": f"{there - timedelta(hours=1):%H:%M}", "end": f"{there + timedelta(hours=1):%H:%M}"}
    person.update_profile(quiet_hours=quiet, time_zone=chosen, device_time_zone="Asia/Tokyo")

    assert agent.ask()["notification"]["status"] == status
