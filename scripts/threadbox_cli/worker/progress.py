"""Showing what a round is doing, with at most one request a second."""

from contextlib import suppress

import anyio
import click

from threadbox.common import limits, text
from threadbox.common.unicode import well_formed
from threadbox_cli.server import api
from threadbox_cli.server.agents import MACHINE
from threadbox_cli.worker.round import Round

PAUSE_SECONDS = 1.0


class Progress:
    def __init__(self, round: Round) -> None:
        self._round, self._sending = round, anyio.Lock()
        self._latest = self._sent = api.report_progress(round_id=round.id, machine=MACHINE)
        round.tasks.start_soon(self._keep_sending)

    def doing(self, what: str) -> None:
        self._latest = self._latest.given(doing=_short(what))

    def checklist(self, steps: list[tuple[str, str]]) -> None:
        self._latest = self._latest.given(checklist=[_step(*each) for each in steps[: limits.STEPS]])

    def opens_with(self, command: str) -> None:
        if len(command) <= limits.LINK:
            self._latest = self._latest.given(open_with=command)

    async def close(self) -> None:
        """Only the command that opens the conversation is of use after the round."""
        if self._latest.arguments["open_with"] != self._sent.arguments["open_with"]:
            await self._send()

    async def _keep_sending(self) -> None:
        while True:
            await anyio.sleep(PAUSE_SECONDS)
            await self._send()

    async def _send(self) -> None:
        async with self._sending:
            with suppress(click.ClickException):
                if (latest := self._latest) != self._sent:
                    await self._round.agent.call(latest)
                    self._sent = latest


def _step(words: str, status: str) -> api.StepArguments:
    if status == "completed":
        return {"text": _short(words), "status": "completed"}
    return {"text": _short(words), "status": "in_progress" if status == "in_progress" else "pending"}


def _short(words: str) -> str:
    return text.cut(text.one_line(well_formed(str(words)[: 4 * limits.STEP])), limits.STEP)
