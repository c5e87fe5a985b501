"""Changes and errands on the server, with an agent that plays the worker."""

import pytest

from tests.support.actor import refused
from tests.support.changes import DIFF, report, with_changes
from tests.support.times import later


def changes(person, thread):
    return person.get_changes(thread_id=thread["thread_id"])["changes"]


def land(person, thread, **arguments):
    return person.land_changes(thread_id=thread["thread_id"], **{"revision": "1-abc"} | arguments)["errand"]


def test_changes_outlast_their_worker_and_the_row_offers_them_until_they_land(person, agent):
    assert changes(person, agent.send_message(body="Hello")) is None
    thread = with_changes(person, agent)

    with later(days=30):
        first = changes(person, thread)
        assert person.get_file(file_id=first["file_id"])["text"] == DIFF
        assert person.row(thread)["to_review"] == {"files": 1, "added": 2, "removed": 1}
        report(agent, thread, state="landed")

        assert (person.row(thread)["to_review"], person.get_file(file_id=first["file_id"])["deleted"]) == (None, True)


@pytest.mark.parametrize("operation", ["land_changes", "discard_changes", "undo_round", "redo_round"])
def test_an_errand_names_the_revision_that_was_seen(person, agent, operation):
    thread = with_changes(person, agent, can_undo=True, can_redo=True)

    with refused("version_conflict", "revision"):
        person.call(operation, thread_id=thread["thread_id"], revision="0-older")
    with refused("forbidden"):
        agent.call(operation, thread_id=thread["thread_id"], revision="1-abc")

    assert agent.list_work()["items"] == []


def test_a_second_tap_asks_for_nothing_more_and_a_rival_is_refused(person, agent):
    thread = with_changes(person, agent)

    first, second = land(person, thread), land(person, thread)
    with refused("version_conflict"):
        person.discard_changes(thread_id=thread["thread_id"], revision="1-abc")

    assert [each["errand"]["errand_id"] for each in agent.list_work()["items"]] == [first["errand_id"]]
    assert (first, agent.claim()) == (second, None)


def test_it_can_be_cancelled_until_its_worker_commits_to_it(person, agent):
    thread = with_changes(person, agent)
    first = {"errand_id": land(person, thread)["errand_id"]}
    agent.hold_errand(**first), person.cancel_errand(**first)
    with refused("round_over"):
        agent.hold_errand(**first, commit=True)

    second = {"errand_id": land(person, thread)["errand_id"]}
    agent.hold_errand(**second, commit=True)
    with later(hours=1):
        assert person.get_errand(**second)["errand"]["cut_off"] is True
        with refused("version_conflict"):
            person.cancel_errand(**second)
        for _ in range(2):
            agent.finish_errand(**second, body="Merged.")

    assert [person.get_errand(**each)["errand"]["status"] for each in (first, second)] == ["failed", "done"]
    assert ([each["body"] for each in person.posts(thread)][1:], agent.list_work()["items"]) == (
        ["Done", "Merged."],
        [],
    )


def test_the_group_reads_them_only_the_agents_person_acts_and_no_other_agent_does_either(person, agent, other_agent):
    sam = person.new_person("Sam")
    thread = with_changes(person, agent, place={"group_id": person.new_group(sam)})
    seen, errand = changes(sam, thread), land(person, thread)

    assert (seen["is_yours"], sam.get_file(file_id=seen["file_id"])["text"]) == (False, DIFF)
    for attempt in (lambda: land(sam, thread), lambda: sam.cancel_errand(errand_id=errand["errand_id"])):
        with refused("forbidden"):
            attempt()
    with refused("forbidden"):
        report(other_agent, thread)
    with refused("not_found"):
        other_agent.hold_errand(errand_id=errand["errand_id"])
    with refused("not_found"):
        other_agent.get_file(file_id=seen["file_id"])


def test_a_private_file_is_kept_from_agents_that_take_no_part(person, agent, other_agent):
    file_id = agent.create_upload(name="setup.log", text="Output", private=True)["file_id"]

    [post] = other_agent.posts(agent.send_message(body="Set up", attachment_ids=[file_id]))

    assert (post["attachments"], post["withheld"]) == ([], True)
    with refused("not_found"):
        other_agent.get_file(file_id=file_id)


def test_errands_for_files_on_one_machine_end_when_the_thread_goes_on_at_another(person, agent):
    thread = with_changes(person, agent)
    errand = land(person, thread)

    report(agent, thread, keeper="desktop")

    assert person.get_errand(errand_id=errand["errand_id"])["errand"]["status"] == "failed"
    assert (changes(person, thread)["pending"], agent.list_work()["items"]) == ([], [])


def test_the_end_of_an_errand_is_pushed_without_what_a_program_printed(person, agent, phone):
    errand = land(person, with_changes(person, agent))

    agent.finish_errand(errand_id=errand["errand_id"], failed=True, body="Not merged.", reason="The hook's output")

    assert ["Not merged." in str(each) for each in phone.shown] == [False, True]
    assert "hook's output" not in str(phone.shown)
