"""Showing what a round is doing, with at most one request a second."""

import threading
from contextlib import suppress

import click

from threadbox.common import limits, text
from threadbox_cli.server.client import Client
from threadbox_cli.terminal.connection import Json
from threadbox_cli.terminal.conversation import well_formed
from threadbox_cli.worker.presence import MACHINE

PAUSE_SECONDS = 1.0
_STATUSES = ("pending", "in_progress", "completed")


class Progress:
    def __init__(self, agent: Client, round_id: str, ended: threading.Event) -> None:
        self._agent, self._path, self._ended = agent, f"/api/work/{round_id}/progress", ended
        self._latest: Json = {"machine": MACHINE}
        self._sent = self._latest
        self._sending = threading.Lock()
        threading.Thread(target=self._keep_sending, daemon=True).start()

    def doing(self, what: str) -> None:
        self._latest = self._latest | {"doing": _short(what)}

    def checklist(self, steps: list[tuple[str, str]]) -> None:
        shown = [
            {"text": _short(words), "status": status if status in _STATUSES else "pending"} for words, status in steps
        ]
        self._latest = self._latest | {"checklist": shown[: limits.STEPS]}

    def opens_with(self, command: str) -> None:
        """Sent at once, since the round may end before the next pause does."""
        if len(command) <= limits.LINK:
            self._latest = self._latest | {"open_with": command}
            self._send()

    def _keep_sending(self) -> None:
        while not self._ended.wait(PAUSE_SECONDS):
            self._send()

    def _send(self) -> None:
        with self._sending, suppress(click.ClickException):
            if (latest := self._latest) != self._sent:
                self._agent.post(self._path, **latest)
                self._sent = latest


def _short(words: str) -> str:
    return text.cut(text.one_line(well_formed(str(words)[: 4 * limits.STEP])), limits.STEP)
