"""Showing what a round is doing and what it has used, in batches."""

import itertools
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import anyio

from threadbox.common import limits, text
from threadbox.common.unicode import well_formed
from threadbox_cli.asking.prompts import DENY, Answered
from threadbox_cli.clients.driver import Ask, ContextFill, CostSoFar, Counted, InUse, Step, Used
from threadbox_cli.server import api
from threadbox_cli.server.agents import MACHINE
from threadbox_cli.server.client import FOR_EVER, Refused, Unreachable
from threadbox_cli.worker.round import Round
from threadbox_cli.worker.steps import Steps

PAUSE_SECONDS = 0.5


class Progress:
    def __init__(self, round: Round) -> None:
        self._round, self._sending, self._began_at = round, anyio.Lock(), time.time()
        self._latest = self._sent = api.report_progress(round_id=round.id, machine=MACHINE)
        self._steps, self._own_keys = Steps(), (f"own {number}" for number in itertools.count())
        self._usage: api.Usage = {}
        self._total_cost: float | None = None
        """The conversation's. It is kept once the server has this round's share, or the next round counts that."""
        round.tasks.start_soon(self._keep_sending)

    def doing(self, what: str) -> None:
        self._latest = self._latest.given(doing=short_line(what))

    def note(self, step: Step) -> None:
        self._steps.note(step)
        self._latest = self._latest.given(doing=None)

    def checklist(self, items: list[tuple[str, str]]) -> None:
        self._latest = self._latest.given(checklist=[_item(*each) for each in items[: limits.STEPS]])

    def opens_with(self, command: str) -> None:
        if len(command) <= limits.LINK:
            self._latest = self._latest.given(open_with=command)

    def in_use(self, options: InUse, mode_version: int) -> None:
        self._latest = self._latest.given(
            in_use={name: each or None for name, each in options._asdict().items()}, mode_version=mode_version
        )

    def count(self, counted: Counted) -> None:
        """It goes with the next report, and causes none."""
        usage, thread = self._usage, self._round.thread
        match counted:
            case Used(given, written):
                usage["input_tokens"] = (usage.get("input_tokens") or 0) + given
                usage["output_tokens"] = (usage.get("output_tokens") or 0) + written
            case ContextFill(tokens, size):
                usage["context_tokens"], usage["context_size"] = tokens, size or usage.get("context_size")
            case CostSoFar(usd):
                # A lower total is that of a conversation which has begun afresh.
                if (before := thread.facts.cost_usd if self._total_cost is None else self._total_cost) is not None:
                    usage["cost_usd"] = (usage.get("cost_usd") or 0) + (usd - before if usd >= before else usd)
                self._total_cost = usd

    @asynccontextmanager
    async def asking(self, ask: Ask) -> AsyncIterator[Answered | None]:
        """Once an approval is decided it shows as a step: the one that it is for, or else one of its own."""
        async with self._round.asking(ask) as answered:
            if action := ask.questions[0].get("action"):
                key = ask.step if ask.step and self._steps.is_undecided(ask.step) else next(self._own_keys)
                if key not in self._steps:
                    command = action["input"].get("command")
                    title = str(command or ask.questions[0]["prompt"])
                    self.note(Step(key, "command" if command else "tool", title, "done"))
                answers = list(answered.answers.values()) if answered else []
                if edited := next((each["edited_input"] for each in answers), None):
                    self.note(Step(key, title=str(edited.get("command"))))
                is_allowed = any(each["choices"] not in ([], [DENY]) for each in answers)
                self._steps.decided(key, next((each["post_id"] for each in answers), None), allowed=is_allowed)
            yield answered

    async def close(self) -> None:
        """The reply is safe on disk by now, and could not be posted either while the server is away."""
        async with self._sending:
            await self._send(self._steps.due(math.inf), FOR_EVER)
            while steps := self._steps.due(math.inf):
                await self._send(steps, FOR_EVER)

    async def _keep_sending(self) -> None:
        while True:
            await anyio.sleep(PAUSE_SECONDS)
            async with self._sending:
                steps = self._steps.due(time.monotonic())
                try:
                    if steps or self._latest != self._sent:
                        await self._send(steps)
                except Unreachable:
                    self._steps.again(steps)

    async def _send(self, steps: list[api.RoundStep], patience: float = 0) -> None:
        latest, cost, seconds = self._latest, self._total_cost, max(0, round(time.time() - self._began_at))
        report = latest.given(
            steps=steps, allowed=self._steps.allowed, seconds=seconds, usage=dict(self._usage) or None
        )
        with suppress(Refused, OSError):
            await self._round.agent.call(report, patience)
            if cost is not None:
                self._round.thread.change(cost_usd=cost)
        self._sent = latest


def _item(words: str, status: str) -> api.StepArguments:
    if status == "completed":
        return {"text": short_line(words), "status": "completed"}
    return {"text": short_line(words), "status": "in_progress" if status == "in_progress" else "pending"}


def short_line(words: str) -> str:
    return text.cut(text.one_line(well_formed(str(words)[: 4 * limits.STEP])), limits.STEP)
