"""A client's prompt as Threadbox questions, and their answers in the client's terms."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from threadbox.common import limits, text
from threadbox.common.unicode import well_formed
from threadbox_cli.machine.notes import Json
from threadbox_cli.server import api

ALLOW, DENY = "Allow", "Deny"
UNANSWERED = "(Your person chose not to answer this.)"


ActionKind = Literal["command", "edit", "plan", "fetch", "other"]


@dataclass
class Answered:
    answers: dict[str, api.Answer] = field(default_factory=dict)
    """By the question's key. A question that the person dismissed has none."""
    unread_reply: bool = False

    @property
    def post_ids(self) -> set[str]:
        return {each["post_id"] for each in self.answers.values()}

    @property
    def denial_in_place(self) -> str | None:
        """Whatever is said to a prompt that could not be shown denies it."""
        return denial(self.answers["terminal"]) if "terminal" in self.answers else None


class Grant(NamedTuple):
    """A way of allowing that the client proposes, and that reaches further than the one action."""

    label: str
    detail: str
    value: Any


class Approval(NamedTuple):
    prompt: str
    action: api.ActionArguments
    grants: tuple[Grant, ...] = ()

    def _offered(self) -> dict[str, Grant]:
        """By label. A grant whose detail would be cut is not offered at all."""
        whole = [each for each in self.grants if len(each.detail) <= limits.DETAIL][: limits.OPTIONS - 2]
        return dict(zip(_distinct([each.label for each in whole]), whole, strict=True))

    def question(self) -> api.QuestionArguments:
        options: list[api.OptionArguments] = [
            {"label": label, "detail": grant.detail} for label, grant in self._offered().items()
        ]
        return {"key": "q1", "prompt": _prompt(self.prompt), "action": self.action, "options": options}

    def is_allowed_by(self, answer: api.Answer) -> bool:
        return answer["choices"] == [ALLOW] or self.grant_in(answer) is not None

    def grant_in(self, answer: api.Answer) -> Grant | None:
        return next((grant for label, grant in self._offered().items() if answer["choices"] == [label]), None)


class Choice(NamedTuple):
    """A question of the model's own. Each option has a label and a description."""

    key: str
    prompt: str
    options: list[Json]
    multiple: bool = False

    def _labels(self) -> list[str]:
        return _distinct([each["label"] for each in self.options])

    def question(self) -> api.QuestionArguments:
        options: list[api.OptionArguments] = [
            {"label": label, "detail": text.cut(well_formed(each.get("description") or ""), limits.DETAIL)}
            for label, each in zip(self._labels(), self.options, strict=True)
        ]
        prompt = _prompt(self.prompt)
        return {"key": self.key, "prompt": prompt, "options": options, "multiple": self.multiple, "stopped": True}

    def said_in(self, answer: api.Answer | None) -> list[str]:
        """The labels as the model wrote them, then the person's own words."""
        if answer is None:
            return [UNANSWERED]
        labelled = zip(self._labels(), self.options, strict=True)
        return [each["label"] for label, each in labelled if label in answer["choices"]] + _words(answer)


def action(kind: ActionKind, tool: str, arguments: Json, cwd: str) -> api.ActionArguments:
    return {"kind": kind, "tool": tool, "input": arguments, "cwd": cwd}


def denial(answer: api.Answer) -> str:
    return " ".join(
        ["Your person denied this from their Threadbox inbox.", *map("They said: {}".format, _words(answer))]
    )


def only_in_the_terminal(why: str) -> api.QuestionArguments:
    """In place of a prompt that cannot be shown, so that the person still learns that the agent is stopped."""
    return only_to_deny(f"The agent has stopped on something that you can answer only in its terminal. {why}")


def only_to_deny(prompt: str) -> api.QuestionArguments:
    return {"key": "terminal", "prompt": _prompt(prompt), "options": [DENY], "stopped": True}


def _words(answer: api.Answer) -> list[str]:
    return [answer["text"]] if answer["text"] else []


def _prompt(prompt: str) -> str:
    return text.cut(well_formed(prompt).strip(), limits.PROMPT)


def _distinct(labels: list[str]) -> list[str]:
    fitted = [text.cut(text.one_line(well_formed(each)), limits.LABEL - 10) for each in labels]
    return [
        each if each and fitted.count(each) == 1 else f"{each} ({number})".strip()
        for number, each in enumerate(fitted, start=1)
    ]
