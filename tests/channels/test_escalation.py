from datetime import UTC, datetime, timedelta

import pytest

from tests.fakes.channels import paired
from tests.support.actor import refused
from tests.support.box import writes
from tests.support.times import from_now, later


@pytest.fixture
def escalating(person, whatsapp):
    person.update_profile(escalation={"after_minutes": 10})
    return whatsapp


def run(box, **duration):
    with later(**duration):
        box.run_schedule()


def test_a_request_still_unseen_after_the_delay_goes_out_once(box, person, agent, escalating):
    sent = agent.ask("Ship it?", subject="Release")
    agent.send_message(body="Only news", mentions=[person.mention])

    run(box, minutes=9)
    assert escalating.shown == []
    run(box, minutes=11)
    box.invoke("Rebuild")
    run(box, hours=5)

    assert escalating.texts == ["Ada · Release\n\nShip it?\n\n1. Yes\n2. No"]
    assert person.posts(sent)[0]["delivery"]["status"] == "sent"


@pytest.mark.parametrize(
    "before_it_is_due",
    [
        lambda person, agent, sent: person.see(person.posts(sent)[0]),
        lambda person, agent, sent: person.answer(sent, "Yes"),
        lambda person, agent, sent: agent.close_question(post_id=sent["post_id"]),
        lambda person, agent, sent: person.update_profile(clear=["escalation"]),
        lambda person, agent, sent: person.unpair_channel(channel="whatsapp"),
    ],
    ids=["seen", "answered", "withdrawn", "turned off", "unpaired"],
)
def test_it_is_checked_again_when_it_is_due(box, person, agent, escalating, before_it_is_due):
    before_it_is_due(person, agent, sent := agent.ask())

    run(box, minutes=11)

    assert (escalating.shown, person.posts(sent)[0]["delivery"]) == ([], None)


def test_a_request_that_is_already_in_the_chat_is_left_alone(box, person, agent, whatsapp):
    person.update_profile(escalation={"after_minutes": 1, "channel": "whatsapp"})
    whatsapp.write("Hello")
    agent.ask("In the chat", reply_to=person.posts(person.list_topics()["items"][0])[0]["post_id"])

    run(box, minutes=2)

    assert [text.partition("\n")[0] for text in whatsapp.texts] == ["In the chat"]


@pytest.mark.parametrize("hold", ["lock", "snooze", "quiet hours"])
def test_a_hold_delays_it_and_no_reply_waits_behind_it(box, person, agent, escalating, hold):
    sent, now = agent.ask("Held"), datetime.now(UTC)
    if hold == "lock":
        person.set_account(person_id=person.id, locked=True)
    elif hold == "snooze":
        person.snooze_thread(thread_id=sent["thread_id"], until=from_now(hours=2))
    else:
        person.update_profile(quiet_hours={"start": f"{now:%H:%M}", "end": f"{now + timedelta(hours=2):%H:%M}"})

    with later(hours=1):
        box.run_schedule()
        escalating.write("Hello")
        agent.reply(person.list_topics()["items"][0])
        assert escalating.texts == ["A reply"]
    person.set_account(person_id=person.id, locked=False)
    run(box, hours=3)

    assert ["Held" in text for text in escalating.texts] == [False, True]


@pytest.mark.parametrize("hours", [25, 1], ids=["by our clock", "by WhatsApp's refusal"])
def test_outside_the_window_it_uses_the_template_which_can_be_answered(
    box, person, agent, escalating, hours, public_url
):
    person.set_channel(channel="whatsapp", settings={"template": "threadbox_request"})
    sent = agent.ask("Ship\nit?", body="Long. " * 2000, subject="Release")
    escalating.window_is_open = False

    with later(hours=hours):
        box.run_schedule()
        escalating.write("2")

    [shown], link = escalating.shown, f"{public_url}/app/post/{sent['post_id']}"
    assert (shown.template, shown.text) == ("threadbox_request", f"Ada · Release: Ship it? (1) Yes (2) No {link}")
    assert agent.check(sent)["reply"]["answers"][0]["choices"] == ["No"]


def test_the_whole_request_follows_its_template_once_the_person_writes(box, person, agent, escalating):
    person.set_channel(channel="whatsapp", settings={"template": "threadbox_request"})
    agent.send_message(questions=[{"prompt": "First?"}, {"prompt": "Second?"}])

    with later(hours=25):
        box.run_schedule()
        escalating.write("Show me")

    assert "(1 of 2 questions)" in escalating.texts[0]
    assert [text.partition("\n")[0] for text in escalating.texts[1:]] == ["First?", "Second?"]


def test_without_a_template_it_says_what_is_missing(box, person, agent, escalating):
    sent = agent.ask()

    run(box, hours=25)

    assert "set a template" in agent.posts(sent)[0]["delivery"]["reason"]


def test_it_needs_a_person_and_a_channel_that_is_paired(person, agent, whatsapp):
    with refused("validation_error", "escalation.channel"):
        person.update_profile(escalation={"after_minutes": 5, "channel": "teams"})
    with refused("forbidden"):
        agent.update_profile(escalation={"after_minutes": 5})


@pytest.mark.parametrize("ending", ["unpair_channel", "remove_channel"])
def test_another_paired_channel_takes_over_from_the_chosen_one(box, person, agent, whatsapp, imessage, ending):
    person.update_profile(escalation={"after_minutes": 10, "channel": "whatsapp"})
    person.call(ending, channel="whatsapp")
    agent.ask("Ship it?")

    run(box, minutes=11)

    assert (whatsapp.shown, ["Ship it?" in text for text in imessage.texts]) == ([], [True])


def test_requests_that_were_waiting_go_out_once_after_their_own_delay(box, person, agent, whatsapp, monkeypatch):
    monkeypatch.setattr("threadbox.inbox.waiting_rows.ROWS_PER_STEP", 2)
    agent.ask("Stopped", stopped=True), agent.ask("Asked"), agent.send_message(body="Flagged", needs_human_input=True)
    person.see(person.posts(agent.ask("Seen"))[0])
    person.snooze_thread(thread_id=agent.ask("Snoozed")["thread_id"], until=from_now(hours=1))

    person.update_profile(escalation={"after_minutes": 10})
    run(box, minutes=9)
    assert whatsapp.shown == []
    run(box, minutes=11)
    assert len(whatsapp.shown) == 3
    person.update_profile(escalation={"after_minutes": 5})
    run(box, hours=2)

    headings = sorted(text.partition("\n")[0] for text in whatsapp.texts)
    assert headings == [f"Ada · {title}" for title in ("Asked", "Flagged", "Snoozed", "Stopped")]


def test_a_shorter_delay_applies_to_what_already_waits(box, person, agent, escalating):
    agent.ask()
    person.update_profile(escalation={"after_minutes": 1})

    run(box, minutes=2)

    assert len(escalating.shown) == 1


def test_what_came_due_with_nothing_paired_goes_out_after_pairing(box, person, agent):
    person.update_profile(escalation={"after_minutes": 0})
    agent.ask("Ship it?")
    run(box, minutes=1)

    with paired("whatsapp", person) as whatsapp:
        run(box, minutes=2)

    assert ["Ship it?" in text for text in whatsapp.texts] == [True]


def asked_in_the_chat(person, agent, chat):
    chat.write("Hello")
    return agent.ask("Ship it?", reply_to=person.posts(person.list_topics()["items"][0])[0]["post_id"])


def test_a_request_that_may_not_have_arrived_escalates_once(box, person, agent, any_channel):
    person.update_profile(escalation={"after_minutes": 10})
    any_channel.refusals = [(502, b"Bad gateway") if any_channel.NAME != "teams" else (500, b"Oops")]
    sent = asked_in_the_chat(person, agent, any_channel)
    assert (person.posts(sent)[-1]["delivery"]["status"], any_channel.shown) == ("unconfirmed", [])

    run(box, minutes=11)
    run(box, hours=2)

    assert ["Ship it?" in text for text in any_channel.texts] == [True]


def test_a_request_that_fails_only_after_its_escalation_was_due_escalates_then(box, person, agent, escalating):
    asked_in_the_chat(person, agent, escalating)
    run(box, minutes=11)

    with later(minutes=12):
        escalating.report(escalating.shown.pop().id, "failed", 131026)
    run(box, minutes=14)

    assert ["Ship it?" in text for text in escalating.texts] == [True]


@pytest.mark.parametrize("overtakes", [False, True], ids=["after the send", "before the send is recorded"])
def test_a_closed_window_that_is_reported_late_falls_back_to_the_template_once(box, person, agent, whatsapp, overtakes):
    person.set_channel(channel="whatsapp", settings={"template": "threadbox_request"})
    person.update_profile(escalation={"after_minutes": 0})

    def report():
        whatsapp.report(whatsapp.shown[0].id, "failed", 131047)

    with box.holding_queue():
        sent, queue = agent.ask("Ship it?"), box.host.queue
        with box.interrupted_by(report if overtakes else lambda: None, when=writes("chat_message")):
            while not whatsapp.shown:
                box.host.stream_readers[1].deliver_batch()
                type(queue).deliver_batch(queue)
    if not overtakes:
        report()
    run(box, minutes=1)
    assert [each.template for each in whatsapp.shown] == [None, "threadbox_request"]
    report()
    run(box, minutes=5)

    assert (len(whatsapp.shown), person.posts(sent)[0]["delivery"]["status"]) == (2, "sent")
    assert "notices" not in [row["source"] for row in person.rows()]


def test_a_late_closed_window_without_a_template_says_what_is_missing(box, person, agent, whatsapp):
    person.update_profile(escalation={"after_minutes": 0})
    sent = agent.ask()

    whatsapp.report(whatsapp.shown[0].id, "failed", 131047)

    assert "set a template" in agent.posts(sent)[0]["delivery"]["reason"]
