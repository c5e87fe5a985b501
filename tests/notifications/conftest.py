from contextlib import contextmanager

import pytest

from tests.fakes.receiver import Receiver
from threadbox.common import clock


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture
def moved(box, push_service):
    """`with moved(later(...))` runs the schedule at that time. The push service's clock follows."""

    @contextmanager
    def moved(stopped_clock):
        with stopped_clock:
            push_service.now = clock.now().timestamp
            box.run_schedule()
            yield

    return moved
