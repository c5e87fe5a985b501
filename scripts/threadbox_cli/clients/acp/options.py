"""A session's models, efforts, modes and commands. An agent gives them as config options, or in fields of their own."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from threadbox_cli.clients.driver import PLAN, InUse, Wanted
from threadbox_cli.machine.notes import Json
from threadbox_cli.server import api

Category = Literal["model", "thought_level", "mode"]
ASKING = ("default", "manual", "ask", "acceptEdits", "autoEdit", "auto-edit", "read-only", PLAN)
"""The protocol does not say what a mode allows, so any other is taken for one that may not ask."""


@dataclass
class _Select:
    choices: dict[str, Json]
    """By value."""
    current: str
    config_id: str | None = None


class SessionOptions:
    def __init__(self, opened: Json) -> None:
        self._selects: dict[str, _Select] = {}
        self.commands: list[Json] = []
        self._is_in_doubt = False
        if modes := opened.get("modes"):
            self._selects["mode"] = _Select(
                {each["id"]: each for each in modes["availableModes"]}, modes["currentModeId"]
            )
        if models := opened.get("models"):
            listed = {each["modelId"]: each for each in models["availableModels"]}
            self._selects["model"] = _Select(listed, models["currentModelId"])
        self.note(opened)
        self._usual = self.in_use

    def note(self, said: Json) -> None:
        for option in said.get("configOptions") or []:
            if option["type"] == "select" and (category := option.get("category") or option["id"]):
                flat = (each for listed in option["options"] for each in listed.get("options", [listed]))
                self._selects[category] = _Select(
                    {each["value"]: each for each in flat}, option["currentValue"], option["id"]
                )

    def is_now(self, category: Category, value: str) -> bool:
        """False if it has no such value."""
        if is_known := value in self._choices(category):
            self._selects[category].current = value
        return is_known

    def hear_of_mode(self, mode: str, expected: Collection[str]) -> bool:
        """From words that its model could have written. False if they are not believed."""
        self._is_in_doubt |= mode != self.in_use.mode
        return mode == self.in_use.mode or (mode in expected and self.is_now("mode", mode))

    @property
    def in_use(self) -> InUse:
        model, effort, mode = (
            each.current if (each := self._selects.get(name)) else None for name in ("model", "thought_level", "mode")
        )
        return InUse(model, effort, mode and _ours(mode))

    @property
    def menu(self) -> api.Menu:
        efforts = list(self._choices("thought_level"))
        return {
            "models": [
                {"value": value, "label": each.get("name") or value, "efforts": efforts}
                for value, each in self._choices("model").items()
            ],
            "modes": [
                {
                    "value": _ours(value),
                    "label": each.get("name") or value,
                    "detail": each.get("description") or "",
                    "asks": _ours(value) in ASKING,
                }
                for value, each in self._choices("mode").items()
            ],
            "commands": [{"name": each["name"], "detail": each.get("description") or ""} for each in self.commands],
            "usual": {"model": self._usual.model, "effort": self._usual.effort, "mode": self._usual.mode},
        }

    def changes(self, wanted: Wanted) -> Iterator[tuple[Category, str, str, Json]]:
        """Each with the method and the parameters that make it. One change can alter what the next can be."""
        usual, is_in_doubt, self._is_in_doubt = self._usual, self._is_in_doubt, False
        targets: dict[Category, str | None] = {
            "model": wanted.model or usual.model,
            "thought_level": wanted.effort or usual.effort,
            "mode": PLAN if wanted.planning else wanted.mode or self._working_mode,
        }
        for category, target in targets.items():
            value = next((each for each in self._choices(category) if target in (each, _ours(each))), None)
            if value and ((select := self._selects[category]).current != value or (category == "mode" and is_in_doubt)):
                if select.config_id:
                    yield category, value, "session/set_config_option", {"configId": select.config_id, "value": value}
                else:
                    yield category, value, f"session/set_{category}", {f"{category}Id": value}

    def leave_plan_mode(self) -> bool:
        """For an allowed plan, after which not every agent says that its mode has changed. False if it has not."""
        return self.in_use.mode == PLAN and self.is_now("mode", self._working_mode or "")

    @property
    def _working_mode(self) -> str | None:
        """The usual one, unless the session was resumed in the middle of planning."""
        others = [each for each in (self._usual.mode, *ASKING, *self._choices("mode")) if each in self._choices("mode")]
        return next((each for each in others if each and _ours(each) != PLAN), None)

    def _choices(self, category: Category) -> dict[str, Json]:
        return self._selects[category].choices if category in self._selects else {}


def _ours(mode: str) -> str:
    """Copilot's modes are addresses."""
    return PLAN if mode.endswith("#plan") else mode
