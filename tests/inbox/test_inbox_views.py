from datetime import datetime

from tests.support.actor import refused, thread_ids
from tests.support.times import from_now, later


def flat(person, **arguments):
    return [row["title"] for row in person.every("list_inbox", **{"order": "newest", "limit": 2} | arguments)]


def offered(person):
    return [(source["key"], source["symbol"]) for source in person.list_inbox()["sources"]]


def cause_a_notice(person, agent):
    person.assign(agent, "Crash")
    for minutes in range(0, 10, 2):
        with later(minutes=minutes):
            agent.claim(lease_seconds=1)
    return person.rows(sources="notices")[0]


def test_the_flat_order_leaves_out_read_chats_unless_they_run_or_wait(person, agent):
    asked = agent.ask(subject="Waits", stopped=True)
    person.assign(agent, "Runs")
    agent.claim()
    read = agent.send_message(body="Read")
    agent.send_message(body="Unread")
    agent.ask(subject="Waits too")
    agent.reply(asked)
    for each in (asked, read):
        person.mark_looked(thread_id=each["thread_id"])

    assert flat(person) == flat(person, order="oldest")[::-1] == ["Waits", "Waits too", "Unread", "Runs"]
    assert person.list_inbox(order="newest", limit=1)["count"] == 4
    assert (flat(person, running=True), flat(person, running=False)) == (["Runs"], ["Waits", "Waits too", "Unread"])


def test_a_cursor_belongs_to_its_order(person, agent):
    agent.ask(), agent.ask()
    cursor = person.list_inbox(order="newest", limit=1)["next_cursor"]

    for order in ("oldest", "sections"):
        with refused("validation_error", "cursor"):
            person.list_inbox(order=order, cursor=cursor)


def test_a_source_is_offered_once_a_thread_has_arrived_over_it_and_its_threads_stay_when_read(person, agent):
    assert offered(person) == [("chat", "💬"), ("running", "⏳")]
    notice = cause_a_notice(person, agent)
    agent.send_message(body="A chat")
    person.mark_looked(thread_id=notice["thread_id"])

    assert flat(person, sources="notices") == [notice["title"]]
    assert sorted(flat(person, sources="chat")) == ["A chat", "Crash"]
    assert sorted(flat(person, sources="chat,notices")) == sorted(flat(person, sources=["chat", "notices"]))
    assert [each["count"] for each in person.list_inbox(sources="notices")["sections"]] == [0, 0, 0, 0, 0, 1]
    person.close(notice)
    assert offered(person) == [("chat", "💬"), ("notices", "🔔"), ("running", "⏳")]


def test_the_search_box_filters_before_the_limit_and_counts_what_it_finds(person, agent):
    for number in range(3):
        agent.send_message(body=f"Café (menu) {number}", project="Kitchen")
        agent.send_message(body="Something else")

    assert flat(person, query="CAFE kitch") == [f"Café (menu) {number}" for number in (2, 1, 0)]
    assert [each["count"] for each in person.list_inbox(query="(men", limit=1)["sections"]] == [0, 0, 0, 0, 3, 0]
    assert flat(person, query=".*") == []


def test_mark_unread_puts_a_row_in_new_until_the_next_look(person, agent):
    sent, later_one = agent.send_message(body="Hi"), agent.send_message(body="Later")
    person.reply(sent)
    agent.reply(later_one)

    person.mark_unread(thread_id=sent["thread_id"])
    assert [(row["section"], row["unread"]) for row in person.rows()] == [("new", True)] * 2
    assert thread_ids(person.rows()) == thread_ids([later_one, sent])
    assert agent.list_projects()["items"][0]["unread"] == 1

    person.mark_looked(thread_id=sent["thread_id"])
    assert person.section(sent) == "sent"


def test_a_snooze_hides_a_row_and_its_count_until_its_time(box, person, agent):
    sent = agent.ask(stopped=True)
    person.snooze_thread(thread_id=sent["thread_id"], until=from_now(hours=1))
    agent.reply(sent, "A plain post wakes nothing")

    assert (person.rows(), flat(person), person.list_projects()["items"]) == ([], [], [])
    assert thread_ids(person.list_snoozes()["items"]) == [sent["thread_id"]]
    assert agent.list_projects()["items"][0]["unread"] == 1
    with later(minutes=61):
        box.run_schedule()
    assert (person.section(sent), person.list_snoozes()["items"]) == ("stopped", [])


def test_a_new_request_ends_a_snooze_for_good(person, agent):
    sent = agent.send_message(body="Hi")
    person.snooze_thread(thread_id=sent["thread_id"], until=from_now(days=1))

    asked = agent.ask(reply_to=sent["post_id"])
    assert person.section(sent) == "waiting"
    person.answer(asked, "Yes")
    assert person.section(sent) == "sent"


def test_a_snooze_can_be_moved_or_ended_and_spoils_no_undo(box, person, agent):
    sent = agent.send_message(body="Hi")
    closed = person.close(sent)
    for hours in (1, 3):
        person.snooze_thread(thread_id=sent["thread_id"], until=from_now(hours=hours))
    assert person.undo(closed)["outcome"] == "restored"

    box.run_schedule()
    with later(hours=2):
        assert (box.run_schedule(), person.rows()) == (0, [])
    person.snooze_thread(thread_id=sent["thread_id"])
    assert person.section(sent) == "new"


def test_undo_brings_an_earlier_snooze_back_unless_it_would_have_ended(person, agent):
    kept, asked, lapsed = threads = [agent.send_message(body="Hi")["thread_id"] for _ in range(3)]
    earlier, first = {}, from_now(hours=1)
    for each in threads:
        person.mark_looked(thread_id=each)
        assert person.snooze_thread(thread_id=each, until=first)["earlier_until"] is None
        earlier[each] = person.snooze_thread(thread_id=each, until=from_now(days=1))["earlier_until"]
    agent.ask(reply_to=agent.posts({"thread_id": asked})[0]["post_id"])

    for each in (kept, asked):
        person.snooze_thread(thread_id=each, undo=True, until=earlier[each])
    with later(hours=2):
        person.snooze_thread(thread_id=lapsed, undo=True, until=earlier[lapsed])

    [row] = person.list_snoozes()["items"]
    assert (row["thread_id"], datetime.fromisoformat(row["snoozed_until"])) == (kept, datetime.fromisoformat(first))
    assert [(each["thread_id"], each["section"]) for each in person.rows()] == [(asked, "waiting"), (lapsed, "new")]


def test_a_read_thread_returns_from_a_snooze_as_new_unless_the_snooze_is_undone(box, person, agent):
    timed, woken, undone = threads = [agent.send_message(body="Hi") for _ in range(3)]
    for each in threads:
        person.mark_looked(thread_id=each["thread_id"])
        person.snooze_thread(thread_id=each["thread_id"], until=from_now(hours=1))

    person.snooze_thread(thread_id=woken["thread_id"])
    person.snooze_thread(thread_id=undone["thread_id"], undo=True)
    with later(hours=2):
        box.run_schedule()

    assert [person.section(each) for each in threads] == ["new", "new", "quiet"]
    person.mark_looked(thread_id=timed["thread_id"])
    assert person.section(timed) == "quiet"
