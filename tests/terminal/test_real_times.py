"""The one case of each of the hooks' waiting times that takes as long as it does for a user."""

import os
import signal
import time
from contextlib import closing, contextmanager

import pytest

from tests.support.installed_hooks import TOUCH, Hooks, output_of
from tests.support.laptop import ending_of, open_request, post_saying

pytestmark = pytest.mark.long


@contextmanager
def taking_at_least(seconds):
    started = time.monotonic()
    yield
    assert time.monotonic() - started >= seconds


def test_a_prompt_stays_in_the_terminal_alone_for_15_seconds(laptop, person):
    with closing(Hooks(laptop, flags=())) as hooks, taking_at_least(15):
        hooks.fire("PermissionRequest", **TOUCH)
        open_request(person, seconds=30)


def test_a_close_can_be_undone_for_15_seconds(hooks, person):
    waiting = hooks.fire("PermissionRequest", **TOUCH)
    asked = open_request(person)

    with taking_at_least(15):
        person.close(asked)
        assert (output_of(waiting), ending_of(person, asked)[0]) == (None, "withdrawn")


def test_after_a_minute_a_silent_hooks_lease_has_run_out_and_a_turn_is_long_enough_to_report(hooks, person):
    hooks.run("UserPromptSubmit", prompt="Take your time")
    with taking_at_least(60):
        waiting = hooks.fire("PermissionRequest", **TOUCH)
        asked = open_request(person)
        os.kill(waiting.pid, signal.SIGSTOP)
        hooks.run("Stop", last_assistant_message="That was quick.")
        assert ending_of(person, asked, seconds=90)[0] == "expired"

    hooks.run("Stop", last_assistant_message="That took a while.")

    post_saying(person, "That took a while.")
    assert "That was quick." not in [each["body"] for each in person.posts(asked)]
