import pytest

from tests.support.shapes import CHILD_OF, QUEUED, ROBIN, RUNNING, closed_by, head
from threadbox.model.activity import Position
from threadbox.model.work import Work
from threadbox.threads.lifecycle.lifecycle_rules import can_undo, close_refusal, is_done, status

CLOSED = closed_by(ROBIN, version=3)


@pytest.mark.parametrize(
    ("thread", "waiting_on", "reason"),
    [
        (head(), [], None),
        (head(), ["robin"], None),
        (head(), ["robin", "sam"], "open_request"),
        (head(active_children=1), ["sam"], "active_child"),
        (head(work=QUEUED, active_children=1), [], "queued"),
        (head(work=RUNNING, active_children=1), [], "running"),
        (head(close=CLOSED, work=RUNNING), [], "already_closed"),
        (head(parent=CHILD_OF, close=CLOSED), [], "not_root"),
    ],
)
def test_a_close_is_skipped_for_the_first_reason_that_applies(thread, waiting_on, reason):
    assert close_refusal(thread, "robin", waiting_on) == reason


@pytest.mark.parametrize(
    ("thread", "expected", "done"),
    [
        (head(), "idle", False),
        (head(work=QUEUED), "queued", False),
        (head(work=RUNNING), "running", False),
        (head(work=Work(cancelled=True)), "cancelled", False),
        (head(work=Work(cancelled=True), close=CLOSED), "closed", True),
        (head(settled=Position(1, 2)), "idle", True),
        (head(archived=True), "idle", True),
    ],
)
def test_status_and_whether_it_is_done(thread, expected, done):
    assert (status(thread), is_done(thread)) == (expected, done)


@pytest.mark.parametrize(
    ("thread", "receipt", "expected"),
    [
        (head(close=CLOSED, version=3), ("r", 3), True),
        (head(close=CLOSED, version=4), ("r", 3), False),
        (head(close=CLOSED, version=3), ("another", 3), False),
        (head(close=CLOSED, version=3), ("r", 2), False),
        (head(version=3), ("r", 3), False),
    ],
)
def test_only_the_current_close_can_be_undone(thread, receipt, expected):
    assert can_undo(thread, *receipt) is expected
