"""Imports that are interrupted, damaged, newer or aimed at the wrong place."""

import io
import itertools
import json
import zipfile

import pytest

from tests.support.actor import refused
from tests.support.box import Crash
from tests.support.terminal import run_in_box
from tests.support.times import from_now, later
from threadbox.common import limits
from threadbox_cli.server.client import Client


@pytest.fixture
def importer(box, person, agent, archive):
    """The first person of a new deployment, with an archive of another."""
    file_id = agent.create_upload(name="notes.txt", text="Notes")["file_id"]
    for number in range(3):
        agent.ask(f"Question {number}", attachment_ids=[file_id], expires_at=from_now(minutes=1))
    run_in_box(person, "export", archive)
    return box.start_anew()


def test_an_import_interrupted_after_any_batch_can_be_run_again(box, person, agent, importer, archive, monkeypatch):
    monkeypatch.setattr(limits, "IMPORT_BATCH", 15)
    call, interruptions = Client.call, itertools.count()

    def once_then_die(client, request, *patience):
        result = call(client, request, *patience)
        if request.method == "POST":
            raise Crash
        return result

    monkeypatch.setattr(Client, "call", once_then_die)
    asked = {"archive_id": manifest(archive)["sha256"], "format": 1, "release": "0.1.0"}
    while importer.get_import(**asked)["items"] < manifest(archive)["items"]:
        with pytest.raises(Crash):
            run_in_box(importer, "import", archive)
        box.restart()
        with later(minutes=5):
            assert (box.run_schedule(), box.invoke("Reconcile")["checked"]) == (0, 0)
        with refused("busy"):
            importer.send_message(body="Too early")
        next(interruptions)
    monkeypatch.setattr(Client, "call", call)
    with refused("busy"):
        person.list_inbox()
    assert run_in_box(importer, "import", archive).exit_code == 0

    assert (next(interruptions) > 2, len(person.rows())) == (True, 3)
    assert agent.get_file(file_id=person.list_files()["items"][0]["file_id"])["text"] == "Notes"
    before = box.items()
    assert ("already" in run_in_box(importer, "import", archive).output, box.items()) == (True, before)


def manifest(archive):
    return json.loads(zipfile.ZipFile(archive).read("manifest.json"))


def rewritten(archive, change):
    with zipfile.ZipFile(archive) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
    written = io.BytesIO()
    with zipfile.ZipFile(written, "w") as zipped:
        for name, content in (members | change(members)).items():
            if content is not None:
                zipped.writestr(name, content)
    return written.getvalue()


def test_a_damaged_or_newer_archive_is_refused_with_the_reason_before_anything_is_written(box, importer, archive):
    whole, [file] = archive.read_bytes(), [name for name in zipfile.ZipFile(archive).namelist() if "/" in name]

    def with_manifest(**fields):
        return rewritten(archive, lambda _: {"manifest.json": json.dumps(manifest(archive) | fields)})

    def with_items(old, new):
        return rewritten(archive, lambda members: {"items.jsonl": members["items.jsonl"].replace(old, new)})

    cases = [
        (b"", "not a Threadbox archive"),
        (whole[:-40], "not a Threadbox archive"),
        (whole[:300] + bytes([whole[300] ^ 1]) + whole[301:], "damaged"),
        (rewritten(archive, lambda _: {"manifest.json": None}), "not from `threadbox export`"),
        (rewritten(archive, lambda _: {"manifest.json": "[]"}), "manifest.json cannot be read"),
        (rewritten(archive, lambda _: {file: None}), "do not match"),
        (rewritten(archive, lambda _: {file: "Other"}), "do not match"),
        (rewritten(archive, lambda _: {"../escaped": "x"}), "'../escaped'"),
        (rewritten(archive, lambda _: {"files/../../escaped": "x"}), "which no archive does"),
        (with_manifest(keys={"push": "REDACTED"}), "manifest.json cannot be read"),
        (with_items(b"Question 1", b"Question 9"), "do not match"),
        (with_items(b'"kind":"head"', b'"kind":"other"'), "is not an item"),
        (with_items(file[6:].encode(), b"../../escaped"), "is not an item"),
        *(
            (with_manifest(**newer), "newer Threadbox")
            for newer in ({"archive": 2}, {"format": 2}, {"release": "9.0.0"})
        ),
    ]
    before = box.items()
    for content, reason in cases:
        (path := archive.with_name("other.zip")).write_bytes(content)

        done = run_in_box(importer, "import", path)

        assert (done.exit_code, reason in done.output, box.items()) == (1, True, before), done.output
    assert not list(archive.parent.parent.rglob("escaped"))


def test_an_archive_that_was_unpacked_and_zipped_again_is_the_same(person, importer, archive):
    litter = dict.fromkeys(["all/", "all/files/.DS_Store", "__MACOSX/all/._manifest.json"], "")
    archive.write_bytes(
        rewritten(
            archive,
            lambda members: (
                dict.fromkeys(members) | litter | {f"all\\{name}": content for name, content in members.items()}
            ),
        )
    )

    assert (run_in_box(importer, "import", archive).exit_code, len(person.rows())) == (0, 3)


def test_a_blank_thread_exports_nothing(person, tmp_path):
    assert run_in_box(person, "export", tmp_path / "a.md", "--thread", "").exit_code == 2
    assert not (tmp_path / "a.md").exists()


def test_the_server_refuses_a_path_as_a_files_id_and_a_newer_release(importer):
    attachment = {"file_id": "../search/1", "name": "a", "media_type": "text/plain", "size": 1}
    data = {"attachment": attachment, "person_id": "p", "uploader_id": "p", "created_at": from_now()}

    with refused("validation_error", "items.0"):
        importer.import_items(archive_id="a", position=0, items=[{"kind": "file", "rev": 1, "data": data}])
    with refused("validation_error", "release"):
        importer.get_import(archive_id="a", format=1, release="9.0.0")


@pytest.mark.parametrize(
    ("fill", "held"),
    [
        (lambda importer: importer.send_message(body="Mine"), "threads"),
        (lambda importer: importer.new_agent("Bo"), "agents"),
        (lambda importer: importer.new_person("Kim"), "other people"),
    ],
)
def test_a_target_that_holds_other_data_is_refused(box, importer, archive, fill, held):
    fill(importer)
    before = box.items()

    done = run_in_box(importer, "import", archive)

    assert (done.exit_code, f"already holds {held}" in done.output, box.items()) == (1, True, before)
