"""No loop of the local host ends while the server goes on, even if its failure cannot be logged."""

import errno
import io
import resource
import sqlite3
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path

import httpx2
import pytest

from tests.support.actor import eventually
from tests.support.server import THREADBOX, Server
from tests.support.times import from_now, later
from threadbox.background import project_thread


class FullLog(io.TextIOBase):
    def write(self, text):
        raise OSError(errno.ENOSPC, "No space left on device")


@pytest.fixture
def running(box):
    """Starts the box's loops, which from then on are all that does its background work."""

    def start():
        box.stream_is_held = True
        box.host.start()

    return start


def fail_once(box, monkeypatch, function, error):
    """Returns an event that is set when it has failed."""
    invoke, failed = box.host.functions.invoke, threading.Event()

    def failing(name, event):
        if name == function and not failed.is_set():
            failed.set()
            raise error
        return invoke(name, event)

    monkeypatch.setattr(box.host.functions, "invoke", failing)
    return failed


@pytest.mark.slow
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_rows_go_on_arriving_after_a_moment_with_no_room_for_the_journal_or_the_log(tmp_path):
    with_full_log = ("sh", "-c", 'exec "$0" "$@" 2>/dev/full', THREADBOX, "serve")
    with (
        Server(tmp_path / "data", command=with_full_log) as server,
        closing(sqlite3.connect(server.data / "threadbox.sqlite")) as disk,
    ):
        person, agent = server.person, server.person.new_agent("Ada")
        disk.execute("CREATE TRIGGER no_room BEFORE DELETE ON records BEGIN SELECT RAISE(ABORT, 'disk is full'); END")
        first = agent.ask()
        eventually(lambda: person.row(first))
        # Its row can only come from a later turn than the one that failed.
        second = agent.ask()
        eventually(lambda: person.row(second))

        disk.execute("DROP TRIGGER no_room")

        eventually(lambda: not disk.execute("SELECT 1 FROM records").fetchall())


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_write_that_cannot_reach_the_disk_stops_the_server_even_if_the_log_cannot_say_so(server):
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, 1))

    with suppress(httpx2.TransportError):
        server.person.request("POST", "/api/messages", json={"body": "Hi"})

    assert server.process.wait(10) == 1


@pytest.mark.parametrize("function", ["Projector", "Dispatcher"])
def test_a_stream_reader_outlives_a_failure_that_cannot_be_logged(box, agent, phone, running, monkeypatch, function):
    monkeypatch.setattr(sys, "stderr", FullLog())
    failed = fail_once(box, monkeypatch, function, MemoryError())
    running()

    agent.ask("Ship it?")

    assert eventually(lambda: phone.bodies) == ["Ship it?"]
    assert failed.is_set()


def test_a_schedule_outlives_a_failure_that_cannot_be_logged(box, person, agent, running, monkeypatch):
    with later(minutes=-10):
        asked = agent.ask(expires_at=from_now(minutes=5))
    monkeypatch.setattr(sys, "stderr", FullLog())
    failed = fail_once(box, monkeypatch, "Due", MemoryError())

    running()

    eventually(lambda: person.section(asked) != "waiting")
    assert failed.is_set()


def test_a_message_whose_sender_fails_outright_stays_in_the_queue(box, agent, phone, running, monkeypatch):
    failed = fail_once(box, monkeypatch, "Sender", MemoryError())
    running()
    agent.ask("Ship it?")
    eventually(lambda: failed.is_set() and box.host.queue.messages)

    with later(minutes=16):
        box.host.queue.deliver_batch()

    assert phone.bodies == ["Ship it?"]


def test_a_parked_record_is_tried_again_by_itself_even_behind_a_hopeless_one(box, person, agent, running, monkeypatch):
    failing = {"hopeless", "passing"}

    def project(thread_id):
        assert thread_id.partition("-")[0] not in failing
        project_thread.project_thread(thread_id)

    monkeypatch.setattr("streams.projector.project_thread", project)
    hopeless, passing = agent.send_message(body="Hopeless"), agent.send_message(body="Passing")
    assert person.rows() == []
    failing.remove("passing")

    running()

    eventually(lambda: person.row(passing))
    assert person.row(hopeless) is None


def test_a_loop_that_cannot_go_on_stops_the_server(box, running, monkeypatch):
    statuses = []
    monkeypatch.setattr("os._exit", statuses.append)
    fail_once(box, monkeypatch, "Due", SystemExit())

    running()

    assert eventually(lambda: statuses) == [1]


def test_a_failure_is_logged_without_its_text(box, person, agent, running, monkeypatch, capsys):
    fail_once(box, monkeypatch, "Projector", ValueError("confidential"))
    running()

    asked = agent.ask()

    eventually(lambda: person.row(asked))
    logged = capsys.readouterr().err
    assert "confidential" not in logged
    assert "Projector failed (ValueError)" in logged


def test_a_question_is_projected_ahead_of_a_backlog(box, person, agent):
    with box.holding_stream():
        for number in range(120):
            agent.send_message(body=f"News {number}")
        asked = agent.ask()
        [reader] = [each for each in box.host.stream_readers if each.source.function == "Projector"]

        reader.deliver_batch()

        counts = {each["key"]: each["count"] for each in person.list_inbox()["sections"]}
        assert (person.section(asked), counts["new"] < 120) == ("waiting", True)
