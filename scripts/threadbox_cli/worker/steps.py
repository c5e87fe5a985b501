"""A round's steps, and which of them are due to be reported."""

import time
from dataclasses import dataclass

from threadbox.common import limits, text
from threadbox.common.masking import masked
from threadbox.common.unicode import well_formed
from threadbox_cli.clients.driver import Step
from threadbox_cli.machine.printed_text import as_shown
from threadbox_cli.server import api

KEPT_LENGTH = 20_000
"""More than is shown, since a secret is only recognised whole and a progress bar prints much and shows little."""
TOO_MANY = f"Only the first {limits.ROUND_STEPS - 1:,} steps of a round are kept."


@dataclass
class _Known:
    number: int
    step: Step
    began_at: float
    approval: str | None = None
    allowed: bool = False
    due_at: float | None = None
    """From when it is to be reported again."""


class Steps:
    def __init__(self) -> None:
        self._known: dict[str, _Known] = {}

    @property
    def allowed(self) -> int:
        return sum(each.allowed for each in self._known.values())

    def __contains__(self, key: str) -> bool:
        return key in self._known

    def is_undecided(self, key: str) -> bool:
        return key in self._known and self._known[key].approval is None

    def note(self, news: Step) -> None:
        now = time.monotonic()
        if news.key not in self._known:
            if news.kind is None or len(self._known) == limits.ROUND_STEPS:
                return
            if len(self._known) == limits.ROUND_STEPS - 1:
                news = Step("too many", "tool", TOO_MANY, "done")
            self._known[news.key] = _Known(len(self._known) + 1, Step(news.key), now)
        known = self._known[news.key]
        before, known.step = known.step, _merged(known.step, news)
        if known.step != before:
            # Output that keeps coming is reported ever more seldom, so that a long build stays cheap.
            is_only_output = known.step._replace(output=before.output) == before
            due_at = now + is_only_output * (now - known.began_at) / 4
            known.due_at = min(known.due_at or due_at, due_at)

    def decided(self, key: str, post_id: str | None, *, allowed: bool) -> None:
        if known := self._known.get(key):
            known.approval, known.allowed, known.due_at = post_id, allowed, time.monotonic()
            known.step = known.step if allowed else known.step._replace(status="denied")

    def due(self, by: float) -> list[api.RoundStep]:
        """They are no longer due, unless they are handed to `again`."""
        due = [each for each in self._known.values() if each.due_at is not None and each.due_at <= by][: limits.STEPS]
        for each in due:
            each.due_at = None
        return [*map(_reported, due)]

    def again(self, steps: list[api.RoundStep]) -> None:
        known = list(self._known.values())
        for step in steps:
            known[step["number"] - 1].due_at = time.monotonic()


def _merged(step: Step, news: Step) -> Step:
    title = (step.title if news.title is None else news.title) or ""
    output = (step.output if news.output is None else news.output) or ""
    return Step(
        step.key,
        news.kind or step.kind,
        (title + news.more_title[:KEPT_LENGTH])[:KEPT_LENGTH],
        step.status if step.status == "denied" else news.status or step.status,
        (output + news.more_output[-KEPT_LENGTH:])[-KEPT_LENGTH:],
        exit_code=step.exit_code if news.exit_code is None else news.exit_code,
    )


def _reported(known: _Known) -> api.RoundStep:
    """Nobody has looked at what a command prints before it leaves the machine, so its secrets stay behind."""
    step, was_denied = known.step, known.step.status == "denied"
    output = "" if was_denied else masked(well_formed(as_shown(step.output or ""))).rstrip().lstrip("\n")
    return {
        "number": known.number,
        "kind": step.kind or "tool",
        "title": text.cut(masked(well_formed(step.title or "")).strip(), limits.STEP_TITLE),
        "status": step.status or "running",
        "output": output if len(output) <= limits.STEP_OUTPUT else "…" + output[1 - limits.STEP_OUTPUT :],
        "exit_code": None if was_denied else step.exit_code,
        "approval": known.approval,
        "allowed": known.allowed,
    }
