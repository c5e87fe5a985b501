from datetime import datetime

import pytest

from tests.support.shapes import NOW, ROBIN, ended, head, person, post, question, reader
from threadbox.model.accounts import QuietHours
from threadbox.model.activity import Mentioned
from threadbox.model.work import Outcome
from threadbox.threads.signals.hold_rules import held_until
from threadbox.threads.signals.signal_rules import in_force

TWO = [question(), question(key="q2")]


def mentions(since):
    return [Mentioned(**dict(ROBIN), since=since)]


SIGNALS = {
    "a plain post": (post(), {}),
    "a question": (post(questions=[question()]), {1: {"request"}}),
    "a flag and a mention are one signal": (
        post(needs_human_input=True, mentions=mentions(1)),
        {1: {"request", "mention"}},
    ),
    "what an edit adds is another": (
        post(needs_human_input=True, mentions=mentions(3)),
        {1: {"request"}, 3: {"mention"}},
    ),
    "mentioning oneself": (post(ROBIN, mentions=mentions(1)), {}),
    "a finished round": (post(outcome=Outcome(thread_id="t", scope_id="robin")), {1: {"finished"}}),
    "the summary of delegated work": (post(outcome=Outcome(thread_id="child", scope_id="robin")), {}),
    "one of two questions answered": (post(questions=TWO, endings=ended("answered")), {}),
    "one of two withdrawn": (post(questions=TWO, endings=ended("withdrawn")), {1: {"request"}}),
}


@pytest.mark.parametrize(("written", "by_revision"), SIGNALS.values(), ids=SIGNALS)
def test_the_signals_of(written, by_revision):
    assert {each.number: each.kinds for each in in_force(head(), written)} == by_revision


@pytest.mark.parametrize(
    ("start", "end", "zone", "now", "until"),
    [
        ("22:00", "07:00", None, "2030-01-07T21:59Z", None),
        ("22:00", "07:00", None, "2030-01-07T22:00Z", "2030-01-08T07:00Z"),
        ("22:00", "07:00", None, "2030-01-08T07:00Z", None),
        ("12:00", "13:00", "Asia/Kolkata", "2030-01-07T06:45Z", "2030-01-07T07:30Z"),
        # On this night the clocks skip 02:30.
        ("22:00", "02:30", "Europe/Berlin", "2030-03-30T23:00Z", "2030-03-31T01:00Z"),
    ],
)
def test_quiet_hours_hold_until_their_end(start, end, zone, now, until):
    sleeper = person(quiet_hours=QuietHours(start=start, end=end), time_zone=zone)

    held = held_until(sleeper, head(), reader(), datetime.fromisoformat(now), stopped=True)

    assert held == (until and datetime.fromisoformat(until))


@pytest.mark.parametrize(
    ("who", "thread", "state", "is_held"),
    [
        (person(quiet_hours=QuietHours(start="11:00", end="13:00", except_stopped=True)), head(), reader(), False),
        (person(locked=True), head(), reader(), True),
        (person(), head(), reader(snoozed_until=NOW.replace(hour=13)), True),
        (person(), head(stake={"requested": 2}), reader(snoozed_until=NOW.replace(hour=13), snoozed_after=1), False),
    ],
    ids=["excepted from quiet hours", "locked", "snoozed", "asked since the snooze"],
)
def test_what_holds_a_stopped_agents_push(who, thread, state, is_held):
    assert (held_until(who, thread, state, NOW, stopped=True) is not None) is is_held
