"""A close against everything that can race it. Each test also shows that every allowed ending was reached."""

from functools import partial

import pytest

from tests.simulation.interleaving import every_interleaving

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _quickly(box, monkeypatch):
    box.checks_schemas, box.stream_is_held = False, True
    monkeypatch.setattr("threadbox.store.transaction.FIRST_PAUSE_SECONDS", 0)
    # Reporting a rate would add calls to some runs and not to others.
    monkeypatch.setattr("threadbox.access.request_rate.REPORT_EVERY", 10**9)


@pytest.fixture
def idle_task(person, agent):
    def make():
        task = person.assign(agent)
        return person.cancel_work(thread_id=task["thread_id"])["thread"]

    return make


def test_against_new_input(box, person, idle_task):
    def prepare():
        task = idle_task()
        return task, lambda: person.close(task), lambda: person.reply(task)

    endings = set()
    for task, closed, _ in every_interleaving(box, prepare):
        assert person.thread(task)["status"] == "queued"
        assert closed["reason"] or person.undo(closed)["reason"] == "stale_receipt"
        endings.add(closed["reason"])
    assert endings == {None, "queued"}


def test_against_a_claim(box, person, agent):
    def prepare():
        task = person.assign(agent)
        return task, lambda: person.close(task), agent.claim

    endings = set()
    for task, closed, round in every_interleaving(box, prepare):
        assert (round["thread"]["thread_id"], person.thread(task)["status"]) == (task["thread_id"], "running")
        endings.add(closed["reason"])
    assert endings == {"queued", "running"}


@pytest.mark.parametrize("depth", [1, 2])
def test_against_a_child_starting(box, person, agent, idle_task, depth):
    def prepare():
        root = parent = idle_task()
        if depth == 2:
            parent = person.cancel_work(thread_id=person.delegate(root, agent)["thread_id"])["thread"]
        return root, lambda: person.close(root), lambda: person.delegate(parent, agent)

    endings, finishers = set(), []
    for root, closed, child in every_interleaving(box, prepare, finishers):
        assert (person.thread(root)["active_child"], child["status"]) == (True, "queued")
        assert (person.thread(root)["status"] == "closed") == (closed["reason"] is None)
        # Each call ends with its commit, so a close that went through must not have come last.
        assert closed["reason"] or finishers[-1] == 1
        assert person.list_topics(view="closed")["items"] == []
        endings.add(closed["reason"])
    assert endings == {None, "active_child"}


def test_against_an_undo(box, person, idle_task):
    def prepare():
        task = idle_task()
        earlier = person.close(task)
        return task, lambda: person.close(task), lambda: person.undo(earlier)

    endings = set()
    for task, closed, undone in every_interleaving(box, prepare):
        thread = person.thread(task)
        assert (undone["outcome"], thread["close_receipt"]) == ("restored", closed["receipt"])
        endings.add((closed["reason"], thread["status"]))
    assert endings == {("already_closed", "cancelled"), (None, "closed")}


def test_against_its_own_retry(box, person, idle_task):
    def prepare():
        task = idle_task()
        close = partial(person.close_threads, thread_ids=[task["thread_id"]], request_id=task["thread_id"])
        return task, close, close

    endings = set()
    for task, first, second in every_interleaving(box, prepare):
        [result] = first["results"]
        assert second["results"] == [result]
        assert result["receipt"] == person.thread(task)["close_receipt"]
        assert result["receipt"]["version"] == task["version"] + 1
        endings.add((first["replayed"], second["replayed"]))
    assert endings == {(False, True), (True, False)}
