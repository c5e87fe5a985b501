import time

from tests.support.actor import thread_ids


def rows_changed(page):
    return thread_ids(item for item in page["items"] if item["kind"] == "row")


def test_the_feed_names_the_rows_that_changed_once(person, agent):
    agent.send_message(body="Before")
    start = person.list_changes()
    sent = agent.ask()
    agent.reply(sent)

    changes = person.list_changes(cursor=start["cursor"])

    assert (start["items"], rows_changed(changes), changes["reset"]) == ([], [sent["thread_id"]], False)
    assert person.list_changes(cursor=changes["cursor"])["items"] == []


def test_a_reader_who_fell_behind_pages_through_every_change(person, agent):
    cursor = person.list_changes()["cursor"]
    sent = [agent.send_message(body="Hi") for _ in range(21)]

    seen = []
    while cursor:
        page = person.list_changes(cursor=cursor, limit=5)
        seen, cursor = seen + rows_changed(page), page["next_cursor"]

    assert seen == thread_ids(sent)


def test_a_trimmed_feed_answers_reset(box, person, agent):
    cursor = person.list_changes()["cursor"]
    for _ in range(10):
        agent.send_message(body="Hi")
    box.host.engine.discard_expired(time.time() + 8 * 24 * 3600)

    reset = person.list_changes(cursor=cursor)

    assert (reset["reset"], reset["items"]) == (True, [])
    assert not person.list_changes(cursor=reset["cursor"])["reset"]


def test_somebody_elses_cursor_shows_nothing_of_theirs(person, agent):
    cursor = person.list_changes()["cursor"]
    agent.ask()

    changes = person.new_person("Sam").list_changes(cursor=cursor)

    assert (changes["reset"], changes["items"]) == (True, [])


def test_everyone_who_can_read_a_thread_hears_of_its_changes_but_not_of_looks(person, agent):
    sam = person.new_person("Sam")
    group_id = person.new_group(sam)
    cursors = {actor: actor.list_changes()["cursor"] for actor in (sam, agent)}
    shared, private = person.send_message(body="Ours", group_id=group_id), agent.send_message(body="Mine")

    heard = {actor: actor.list_changes(cursor=cursor) for actor, cursor in cursors.items()}
    person.mark_looked(thread_id=private["thread_id"])

    assert heard[sam]["items"] == [{"kind": "thread", "thread_id": shared["thread_id"]}]
    assert set(thread_ids(heard[agent]["items"])) == set(thread_ids([shared, private]))
    assert agent.list_changes(cursor=heard[agent]["cursor"])["cursor"] == heard[agent]["cursor"]
    person.remove_member(group_id=group_id, person_id=sam.id)
    assert sam.list_changes(cursor=heard[sam]["cursor"])["reset"]
