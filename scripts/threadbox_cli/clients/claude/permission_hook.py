"""Answering a permission request from the inbox, unless the terminal answers first."""

import math
import os
import signal
import time
from contextlib import suppress
from pathlib import Path

import anyio

from threadbox_cli.clients.claude import requests
from threadbox_cli.clients.claude.process import Process, is_attended
from threadbox_cli.machine.notes import Json
from threadbox_cli.terminal.conversation import Conversation, client_pid
from threadbox_cli.terminal.hook_output import respond
from threadbox_cli.terminal.open_prompts import OpenPrompts
from threadbox_cli.terminal.racing import (
    ANSWERED_IN_THE_TERMINAL,
    CONVERSATION_ENDED,
    UNREAD_REPLY,
    race,
    server_answers,
)

BETWEEN_DIALOGS_SECONDS = 1.0
"""When one dialog gives way to the next, neither may be open for a moment."""
UNATTENDED_PATIENCE_SECONDS = 3.0
_AT_THE_TERMINAL = "Somebody is at the terminal, so it is asked there."


def decide(conversation: Conversation, event: Json) -> None:
    open_prompts = OpenPrompts(conversation.connection, event)
    prompt = _Prompt(conversation, event, open_prompts.open())
    if prompt.hides_its_dialog and not server_answers(conversation):
        conversation.remind_of(prompt.file, event, client_pid())
    else:
        anyio.run(_ask, conversation, event, open_prompts, prompt)


async def _ask(conversation: Conversation, event: Json, open_prompts: OpenPrompts, prompt: "_Prompt") -> None:
    async with race(
        conversation,
        requests.questions(event),
        prompt.ended,
        grace=conversation.connection.grace_seconds if is_attended() else 0,
        patience=math.inf if is_attended() and not prompt.hides_its_dialog else UNATTENDED_PATIENCE_SECONDS,
    ) as answered:
        if answered:
            if answered.unread_reply:
                open_prompts.word_for_the_model.write(UNREAD_REPLY)
            decision = requests.decision(event, answered)
            open_prompts.decide(prompt.file, "allowed" if decision["behavior"] == "allow" else "denied")
            respond(event, {"decision": decision})
        elif prompt.is_overdue:
            respond(event, {"decision": requests.deny("Nobody allowed this in time, in the Threadbox inbox.")})
        elif prompt.hides_its_dialog and prompt.ended() == _AT_THE_TERMINAL:
            # Leaving the window counts as a key press too, so the person may not be there after all.
            conversation.remind_of(prompt.file, event, client_pid())


class _Prompt:
    """Tells when Claude Code no longer waits for this hook's answer."""

    def __init__(self, conversation: Conversation, event: Json, file: Path) -> None:
        self.file, self._process = file, Process(conversation.id, conversation.connection.folder.parent)
        self._deadline = math.inf if is_attended() else time.monotonic() + _unattended_wait(conversation)
        self._dialog_seen_at: float | None = None
        self._signalled = False
        for each in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            signal.signal(each, self._on_signal)
        # A background subagent's dialog stays hidden until its hooks have ended, so a key press ends this one.
        self.hides_its_dialog = bool(event.get("agent_id")) and is_attended()
        self._keyboard = self._process.terminal() if self.hides_its_dialog else None
        self._last_key_at = self._key_pressed_at()

    def _on_signal(self, *_: object) -> None:
        self._signalled = True
        self.file.unlink(missing_ok=True)

    def _key_pressed_at(self) -> float | None:
        with suppress(OSError):
            return self._keyboard.stat().st_atime if self._keyboard else None
        return None

    @property
    def is_overdue(self) -> bool:
        return time.monotonic() > self._deadline

    def ended(self) -> str | None:
        if self._process.has_left:
            return CONVERSATION_ENDED
        if self._signalled:
            return "It was declined or interrupted in the terminal."
        if not self.file.exists():
            return ANSWERED_IN_THE_TERMINAL
        if self.is_overdue:
            return "Nobody answered in time, so it was denied."
        if self.hides_its_dialog:
            return _AT_THE_TERMINAL if self._key_pressed_at() != self._last_key_at else None
        if self._process.status == "waiting":
            self._dialog_seen_at = time.monotonic()
        elif self._dialog_seen_at and time.monotonic() - self._dialog_seen_at > BETWEEN_DIALOGS_SECONDS:
            return ANSWERED_IN_THE_TERMINAL
        return None


def _unattended_wait(conversation: Conversation) -> int:
    given = os.environ.get("THREADBOX_WAIT_SECONDS", "").strip()
    return int(given) if given.isdecimal() else conversation.connection.unattended_wait_seconds
