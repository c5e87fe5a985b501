"""One item can be read only so often, so nothing that grows with the traffic may read the deployment."""

import json
from contextlib import contextmanager

from tests.fakes.channels import paired
from tests.support.actor import refused
from tests.support.furnishing import every_answer, furnish
from tests.support.terminal import run_in_box
from tests.support.times import later
from threadbox.model.accounts import Person
from threadbox.store.transaction import transact


@contextmanager
def calls_about_the_deployment(box, monkeypatch):
    """Those of the projector and the sender too."""
    found, answer = [], box.host.engine.answer

    def noting(action, body):
        if '"pk": {"S": "deployment"}' in json.dumps(json.loads(body)):
            found.append(action)
        return answer(action, body)

    with monkeypatch.context() as patched:
        patched.setattr(box.host.engine, "answer", noting)
        yield found


def test_no_request_reads_it_and_nothing_that_follows_from_one(box, person, agent, phone, monkeypatch):
    real = furnish(person, agent, None, "zebra")
    with paired("whatsapp", person) as whatsapp, calls_about_the_deployment(box, monkeypatch) as found:
        every_answer([person, agent], [real])
        person.answer(asked := agent.ask(), "Yes"), agent.check(asked), person.close(asked)
        whatsapp.write("Hello")
        agent.reply(person.rows(sources=["whatsapp"])[0], "Hello to you")
        assert (found, whatsapp.texts, bool(phone.pushes)) == ([], ["Hello to you"], True)

        person.start_export()
        assert found == ["BatchGetItem"]


def test_nor_after_an_import(box, person, agent, archive, monkeypatch):
    sam = person.new_person("Sam")
    agent.send_message(body="Before")
    run_in_box(person, "export", archive)
    run_in_box(importer := box.start_anew(), "import", archive)

    with calls_about_the_deployment(box, monkeypatch) as found:
        for each in (person, agent, sam, importer):
            each.send_message(body="After")

    assert found == []


def test_a_mark_that_an_import_left_holds_up_nobody_and_is_removed(box, person, agent, monkeypatch):
    key = Person.at(person.id)
    transact(lambda tx: tx.put(tx.expect(key).model_copy(update={"in_import": True})))

    assert person.row(agent.send_message(body="Hi"))
    box.invoke("Reconcile")
    with calls_about_the_deployment(box, monkeypatch) as found:
        agent.send_message(body="Hi")

    assert found == []


def test_a_pause_reaches_everybody_changes_no_fingerprint_and_ends_by_itself(person, agent, monkeypatch):
    monkeypatch.setattr("threadbox.export_import.mark_people.PEOPLE_PER_STEP", 2)
    writers = [person, agent, *(person.new_person(name) for name in ("Sam", "Kim"))]
    export = {"export_id": person.start_export()["export_id"]}
    before = person.every("list_export_fingerprints", **export), person.every("list_export_items", **export)

    person.pause_for_export(**export, seconds=45)

    assert person.every("list_export_fingerprints", **export) == before[0]
    assert [each["data"] for each in person.every("list_export_items", **export)] == [
        each["data"] for each in before[1]
    ]
    for each in writers:
        with refused("busy"):
            each.send_message(body="Hi")
    with later(minutes=1):
        assert all(each.send_message(body="Hi") for each in writers)


def test_the_replay_of_a_pause_that_has_been_ended_pauses_nobody(person, agent):
    export = {"export_id": person.start_export()["export_id"]}
    person.pause_for_export(**export, seconds=45, request_id="1")
    person.pause_for_export(**export, seconds=0)

    assert person.pause_for_export(**export, seconds=45, request_id="1")["replayed"]
    assert agent.send_message(body="Hi")
