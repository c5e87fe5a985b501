"""Keeping a stopped client's questions in the inbox for exactly as long as that client waits for their answers."""

import math
import secrets
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field

import click

from threadbox.common import ids
from threadbox_cli.asking import prompts
from threadbox_cli.machine import waiting_times
from threadbox_cli.server.client import Client, Refused, Unreachable, persistently
from threadbox_cli.server.lookout import Lookout
from threadbox_cli.terminal.connection import Json, Round
from threadbox_cli.terminal.conversation import Conversation
from threadbox_cli.terminal.messages import send_message

LEASE_SECONDS = int(waiting_times.seconds("lease", 60))
RENEWAL_SECONDS = LEASE_SECONDS / 3 + 1
"""Just over the third of a lease before which the server does not renew it."""
RETRY_SECONDS = 1.0
REQUEST_TIMEOUT_SECONDS = 8.0
TICK_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 2.0
WITHDRAWING_SECONDS = 3.0
UNDO_SECONDS = waiting_times.seconds("undo", 15)
ANSWERED_IN_THE_TERMINAL = "It was answered in the terminal."
CONVERSATION_ENDED = "The conversation has ended."
TOO_LATE = "Your answer came too late and had no effect."
UNREAD_REPLY = "Your person also wrote to you in Threadbox. Call its wait_for_reply tool now, and act on the result."

Reason = Callable[[], str | None]
"""Says why the client no longer waits, once that is so."""


@dataclass
class Answered:
    answers: dict[str, Json] = field(default_factory=dict)
    """By the question's key. A question that the person dismissed has none."""
    unread_reply: bool = False

    @property
    def denial_in_place(self) -> str | None:
        """Whatever is said to a prompt that could not be shown denies it."""
        return prompts.denial(self.answers["terminal"]) if "terminal" in self.answers else None


def ask(
    conversation: Conversation, questions: list[Json], ended: Reason, *, grace: float, patience: float = math.inf
) -> Answered | None:
    """None leaves the matter to the client, as if Threadbox were not there.

    `patience` is how long to try a server that has not taken the questions.
    """
    if _wait(grace, ended):
        return None
    with closing(_Request(Round.current() or conversation, questions)) as request:
        answered = _see_through(request, ended, time.monotonic() + patience)
    if answered:
        conversation.await_turn()
    return answered


def ask_in_round(round: Round, questions: list[Json], ended: Reason, body: str) -> Answered | None:
    with closing(_Request(round, questions, body)) as request:
        return _see_through(request, ended, math.inf)


def _see_through(request: "_Request", ended: Reason, gives_up_at: float) -> Answered | None:
    while not (reason := ended()):
        if not request.is_due():
            continue
        try:
            if request.is_settled():
                # The terminal may have answered while the inbox's answer was on its way.
                reason = ended()
                break
        except Unreachable:
            request.try_again_soon()
            if not request.post_id and time.monotonic() > gives_up_at:
                return None
        except click.ClickException:
            return None
    if reason:
        request.withdraw(reason)
    elif request.answered.answers:
        return request.answered
    return None


def server_answers(conversation: Conversation) -> bool:
    access = Round.current() or conversation.connection
    with suppress(click.ClickException):
        return bool(Client.at(access.url, access.token, WITHDRAWING_SECONDS).get("/api/profile"))
    return False


def _wait(seconds: float, ended: Reason) -> str | None:
    until = time.monotonic() + seconds
    while not (reason := ended()) and time.monotonic() < until:
        time.sleep(TICK_SECONDS)
    return reason


class _Request:
    def __init__(self, asker: Conversation | Round, questions: list[Json], body: str = "") -> None:
        self._asker, self._body = asker, body
        access = asker if isinstance(asker, Round) else asker.connection
        self._agent = Client.at(access.url, access.token, REQUEST_TIMEOUT_SECONDS)
        self._unsettled, self._request_id = questions, secrets.token_hex(16)
        self._message: Json | None = None
        self._closed_at: float | None = None
        self._lookout: Lookout | None = None
        self._retry_at = 0.0
        self.post_id: str | None = None
        self.answered = Answered()

    def is_due(self) -> bool:
        """Whether to ask the server now. It waits one tick at most."""
        if self._lookout:
            return self._lookout.wait(TICK_SECONDS)
        time.sleep(TICK_SECONDS)
        return time.monotonic() >= self._retry_at

    def try_again_soon(self) -> None:
        self._retry_at = time.monotonic() + RETRY_SECONDS
        if self._lookout:
            self._lookout.look_again_in(RETRY_SECONDS)

    def close(self) -> None:
        if self._lookout:
            self._lookout.close()
        self._lookout = None

    def is_settled(self) -> bool:
        if not self.post_id:
            self._post_questions()
        states = self._collect()
        if "open" in states.values() and self._closed_at and time.monotonic() - self._closed_at > UNDO_SECONDS:
            # Closing a thread dismisses what it asks.
            self._close("The thread was closed, so this is left to the terminal.")
            return True
        if "open" in states.values():
            self._listen()
            return False
        self.close()
        # The lease ran out while this machine slept or was offline. The client still waits, so those are asked again.
        self._unsettled = [each for each in self._unsettled if states[each["key"]] == "expired"]
        self.post_id, self._message, self._request_id = None, None, secrets.token_hex(16)
        return not self._unsettled

    def _listen(self) -> None:
        self._lookout = self._lookout or Lookout(
            self._agent,
            net_seconds=RENEWAL_SECONDS,
            longest_pause=LONGEST_PAUSE_SECONDS,
            thread_ids=[place[0]] if (place := ids.parse_post_id(self.post_id or "")) else [],
        )
        if self._closed_at:
            self.try_again_soon()

    def withdraw(self, reason: str) -> None:
        """If the server cannot be told, the lease ends the request."""
        with suppress(click.ClickException):
            if self._message and not self.post_id:
                # The send's answer was lost. Repeating it finds the post, if there is one.
                self._post_questions()
            if self.post_id:
                self._close(reason)
        if self.answered.answers and isinstance(self._asker, Conversation):
            self._asker.say(f"{TOO_LATE} {reason}")

    def _close(self, reason: str) -> None:
        path = f"/api/posts/{self.post_id}/close-question"
        with suppress(Refused):
            persistently(lambda: self._agent.post(path, reason=reason), WITHDRAWING_SECONDS)
        self._collect()

    def _post_questions(self) -> None:
        try:
            self.post_id = self._post()
        except Refused as refusal:
            if refusal.code not in ("too_large", "validation_error"):
                raise
            self._unsettled = [prompts.only_in_the_terminal(f"Threadbox could not take it ({refusal.message})")]
            self._message = None
            self.post_id = self._post()

    def _post(self) -> str:
        # Built once, since a retry must be the same in every argument.
        self._message = self._message or {
            "request_id": self._request_id,
            "questions": [each | {"lease_seconds": LEASE_SECONDS} for each in self._unsettled],
            **({"body": self._body} if isinstance(self._asker, Round) else self._asker.address()),
        }
        if isinstance(self._asker, Round):
            return str(
                self._agent.post(f"/api/threads/{self._asker.thread_id}/posts", **self._message)["post"]["post_id"]
            )
        self._asker.note_written()
        return send_message(self._agent, self._message)

    def _collect(self) -> dict[str, str]:
        asked = self._agent.post(f"/api/posts/{self.post_id}/keep-asking")
        self.answered.answers |= {each["key"]: each for each in asked["answers"]}
        self._closed_at = (self._closed_at or time.monotonic()) if asked["closed"] else None
        self.answered.unread_reply = asked["unread_reply"] and isinstance(self._asker, Conversation)
        return {each["key"]: each["state"] for each in asked["questions"]}
