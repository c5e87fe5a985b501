import itertools
import json
import random
import zipfile
from functools import partial

import pytest

from tests.fakes.channels import paired
from tests.fakes.receiver import Receiver
from tests.support.actor import Refused
from tests.support.furnishing import every_answer, furnish
from tests.support.server import Server
from tests.support.terminal import run_in_box
from tests.support.times import later
from threadbox_cli.server.client import Client


@pytest.mark.slow
def test_after_a_round_trip_every_query_gives_the_same_answer(box, person, agent, archive):
    sam = person.new_person("Sam")
    real = [furnish(person, agent, group_id, "zebra") for group_id in (None, person.new_group(sam))]
    sam.send_message(body="é🎉" * 16_000)
    person.delete_file(file_id=person.create_upload(name="gone.txt", text="Gone")["file_id"])
    person.create_upload(name="never uploaded", size=5)
    actors = [person, agent, sam]

    # Reading can mark a reply as handed over, so the answers settle first.
    every_answer([agent], real)
    for _ in range(2):
        assert run_in_box(person, "export", archive).exit_code == 0
        before = every_answer(actors, real)
        importer = box.start_anew()
        assert run_in_box(importer, "import", archive).exit_code == 0
        box.restart()
        box.run_schedule()

        assert every_answer(actors, real) == before
        assert importer.get_profile() == person.get_profile()
    assert box.invoke("Reconcile")["drift"] == 0


def test_request_ids_replay_and_names_route_and_receipts_undo(box, person, agent, archive):
    arguments = {"body": "Hello", "thread": "Daily", "request_id": "1"}
    sent, closed = agent.send_message(**arguments), person.close(agent.send_message(body="Done"))
    run_in_box(person, "export", archive)

    run_in_box(box.start_anew(), "import", archive)

    assert agent.send_message(**arguments) == sent | {"replayed": True}
    assert agent.send_message(body="More", thread="daily")["thread_id"] == sent["thread_id"]
    assert person.undo(closed)["outcome"] == "restored"


def test_nothing_is_sent_again_and_devices_subscriptions_and_pairings_go_on_working(box, person, agent, phone, archive):
    with Receiver() as receiver, paired("whatsapp", person) as whatsapp:
        receiver.subscribe(agent, include_own=True)
        first = whatsapp.write("Hello")
        [row] = person.rows()
        ask = partial(agent.create_post, thread_id=row["thread_id"], needs_human_input=True)
        ask(body="Sent before")
        with box.holding_queue() as queued:
            ask(body="Queued")
            whatsapp.write("Received, and not landed yet")
            with box.holding_stream():
                ask(body="Not even announced")
                run_in_box(person, "export", archive)
            queued.clear()
        assert b"the-app-secret" not in b"".join(map((zipped := zipfile.ZipFile(archive)).read, zipped.namelist()))
        pushes, callbacks = len(phone.pushes), len(receiver.events)

        importer = box.start_anew()
        whatsapp.set_up(importer)
        run_in_box(importer, "import", archive)
        with later(minutes=3):
            box.run_schedule()
        whatsapp.deliver(first)
        assert (len(phone.pushes), whatsapp.texts) == (pushes, ["Sent before"])

        ask(body="New")

    assert (len(phone.pushes), len(receiver.events), whatsapp.texts) == (
        pushes + 1,
        callbacks + 2,
        ["Sent before", "New"],
    )
    assert [post["delivery"] and post["delivery"]["status"] for post in person.posts(row)] == [
        *[None, "sent", "unconfirmed", "unconfirmed", None, "sent"]
    ]


def test_an_export_under_constant_writes_is_whole_and_lets_them_go_on(box, person, agent, archive, monkeypatch):
    monkeypatch.setattr("queries.export_import.list_export_fingerprints.BYTES_PER_PAGE", 1500)
    sent, outcomes, pages = [agent.send_message(body="First", thread="Busy")], [], Client.pages

    def with_writes_between(client, path):
        for page in pages(client, path):
            yield page
            try:
                sent.append(agent.send_message(body="More", thread="Busy"))
                outcomes.append("written")
            except Refused as refusal:
                outcomes.append(refusal.code)

    monkeypatch.setattr(Client, "pages", with_writes_between)
    assert run_in_box(person, "export", archive).exit_code == 0
    agent.send_message(body="Afterwards")
    run_in_box(box.start_anew(), "import", archive)

    assert set(outcomes) == {"written", "busy"}
    assert [post["post_id"] for post in person.posts(sent[0])] == [each["post_id"] for each in sent]
    assert person.row(sent[0])["unseen"] == len(sent)


def test_renewing_leases_neither_fails_an_export_nor_pauses_anybody(box, person, agent, archive, monkeypatch):
    task, round = person.assign(agent, "Long"), agent.claim(lease_seconds=60)
    asked, pages, minutes = agent.ask_to_run(question={"lease_seconds": 3600}), Client.pages, itertools.count(30, 30)

    def with_renewals_between(client, path):
        for page in pages(client, path):
            yield page
            agent.extend_work(round_id=round["round_id"], request_id=str(step := next(minutes)))
            with later(minutes=step):
                agent.keep_asking(post_id=asked["post_id"])

    monkeypatch.setattr(Client, "pages", with_renewals_between)
    exported = run_in_box(person, "export", archive)
    run_in_box(box.start_anew(), "import", archive)

    assert (exported.exit_code, "paused" in exported.output) == (0, False)
    assert (person.thread(task)["status"], box.invoke("Reconcile")["drift"]) == ("running", 0)
    with later(minutes=2):
        assert [post["body"] for post in agent.claim()["inputs"]] == ["Long"]


def test_the_listing_of_items_still_gives_what_an_archive_holds(person, agent, archive):
    agent.ask(), person.assign(agent), agent.claim()
    run_in_box(person, "export", archive)
    archived = zipfile.ZipFile(archive).read("items.jsonl").splitlines()

    listed = person.every("list_export_items", export_id=person.start_export()["export_id"])

    assert [item for item in map(json.loads, archived) if item not in listed] == []


def test_only_an_admin_exports_and_everybody_can_see_that_they_did(person, archive):
    sam = person.new_person("Sam")
    archive.write_text("An earlier archive")

    assert "forbidden" in run_in_box(sam, "export", archive).output
    assert archive.read_text() == "An earlier archive"
    run_in_box(person, "export", archive)

    assert [each["reason"] for each in sam.list_inspections()["items"]] == ["An export"]
    assert (archive.stat().st_mode & 0o777, list(archive.parent.glob(".all*"))) == (0o600, [])


@pytest.mark.slow
def test_between_two_real_servers(server, tmp_path, archive):
    content = random.Random(1).randbytes(3_000_000)
    made = server.person.create_upload(name="big.bin", size=len(content))
    server.request("PUT", made["upload_url"].removeprefix(server.url), content=content, headers=made["upload_headers"])
    sent = server.person.send_message(body="Hello", attachment_ids=[made["file_id"]])

    exported = server.run("export", archive)
    with Server(tmp_path / "target", "--public-url", "https://inbox.example.com") as target:
        imported = target.run("import", archive)
        target.restart()
        target.run("export", "--thread", sent["url"], tmp_path / "thread.md")
        url = target.person.get_file(file_id=made["file_id"])["download_url"]

        assert target.request("GET", url.removeprefix("https://inbox.example.com")).content == content
    assert ("Files: 1 of 1" in exported.stderr, "Imported 1 threads" in imported.stdout) == (True, True)
    assert (tmp_path / "thread.md").read_text().startswith("# Hello")
