"""/health and doctor, while the projector is behind."""

import sqlite3
from contextlib import closing

from tests.support.actor import eventually
from tests.support.times import later


def health(place):
    response = place.request("GET", "/health")
    return response.status_code, response.json()


def test_a_change_that_has_waited_half_a_minute_is_reported_until_it_is_projected(box, agent):
    with box.holding_stream():
        agent.ask()
        with later(seconds=10):
            assert health(box) == (200, {"status": "ok"})
        with later(seconds=45):
            status, said = health(box)

    assert (status, said["status"], said["parked"]) == (503, "behind", 0)
    assert 45 <= said["seconds"] < 65
    with later(seconds=45):
        assert health(box) == (200, {"status": "ok"})


def test_the_time_for_which_the_server_was_stopped_does_not_count(box, agent):
    box.stream_is_held = True
    agent.ask()

    with later(hours=8):
        assert health(box)[0] == 503
        box.restart()
        assert health(box) == (200, {"status": "ok"})


def test_a_parked_record_is_reported_at_once_and_without_its_thread(box, agent, monkeypatch):
    monkeypatch.setattr("streams.projector.project_thread", lambda thread_id: 1 / 0)
    agent.send_message(body="Confidential")

    status, said = health(box)

    assert (status, said["status"]) == (503, "behind")
    assert said["parked"]
    assert "keep failing" in said["cause"]
    assert "confidential" not in str(said).lower()


def test_doctor_gives_the_cause_and_the_remedy_and_is_content_once_there_is_room(server):
    def verdict():
        return server.run("doctor", HOME=str(server.data)).stdout.splitlines()[0]

    with closing(sqlite3.connect(server.data / "threadbox.sqlite", isolation_level=None)) as disk:
        disk.execute("CREATE TRIGGER no_room BEFORE DELETE ON records BEGIN SELECT RAISE(ABORT, 'disk is full'); END")
        sent = server.person.new_agent("Ada").ask()
        eventually(lambda: server.person.row(sent))
        # In place of waiting for half a minute: a copy of a record, parked.
        disk.execute("INSERT INTO records (function, record, parked) SELECT function, record, 1 FROM records LIMIT 1")
        eventually(lambda: "disk is full" in health(server)[1].get("cause", ""))

        failed = verdict()
        disk.execute("DROP TRIGGER no_room")

    assert failed.startswith("FAIL  Server:")
    assert all(words in failed for words in ("behind", "disk is full", "Make room"))
    eventually(lambda: health(server)[0] == 200)
    assert verdict().startswith("ok    Server:")
