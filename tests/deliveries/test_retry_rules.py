from datetime import timedelta

import pytest

from tests.support.shapes import NOW
from threadbox.deliveries.retry_rules import next_try
from threadbox.model.deliveries import Push


def failed(attempts, hours=0):
    since = NOW - timedelta(hours=hours)
    return Push(cause="c", person_id="robin", device_id="d", not_before=NOW, attempts=attempts, failing_since=since)


@pytest.mark.parametrize(
    ("attempts", "retry_after", "least", "most"),
    [
        (1, 0, 2, 2.5),
        (2, 0, 6, 7.5),
        (3, 0, 18, 22.5),
        (1, 120, 120, 120),
        (50, 0, 14_400, 14_400),
        (1, 10**6, 14_400, 14_400),
    ],
)
def test_seconds_until_the_next_try(attempts, retry_after, least, most):
    assert least <= (next_try(failed(attempts), NOW, timedelta(seconds=retry_after)) - NOW).total_seconds() <= most


def test_it_gives_up_after_a_day():
    assert [next_try(failed(9, hours), NOW, timedelta()) is None for hours in (23, 24)] == [False, True]
