"""What a driver is given for one turn, and whom it tells how the turn goes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from threadbox_cli.asking.request import Answered, Reason
from threadbox_cli.machine.json_program import ClientProcess
from threadbox_cli.terminal.connection import Json

DISMISSED = "Your person dismissed this in their Threadbox inbox without allowing it."


class Failure(Exception):
    """Its text is for the person."""


class CannotContinue(Exception):
    """The client no longer has the conversation. Nothing of the turn has happened."""


class Attached(NamedTuple):
    path: Path
    image_type: str | None
    """Set for a picture that a model can be shown."""


@dataclass(frozen=True)
class Turn:
    folder: Path
    conversation_id: str | None
    words: str
    attached: Sequence[Attached]
    files_folder: Path
    planning: bool


class Listener(Protocol):
    def began(self, conversation_id: str) -> None: ...

    def is_doing(self, what: str) -> None: ...

    def has_checklist(self, steps: list[tuple[str, str]]) -> None:
        """Each step's text and status."""

    def is_planning(self, planning: bool) -> None: ...

    def ask(self, asked: list[Json], /, withdrawn: Reason = ..., context: str = "") -> Answered | None:
        """Waits for the person. None if they dismissed it, or nobody waits any more."""


@dataclass(frozen=True)
class Driver:
    name: str
    program: list[str]
    converse: Callable[[ClientProcess, Turn, Listener], str | None]
    """Returns the final words, or None if the client ended first."""
    arguments: Callable[[Turn], list[str]] = lambda turn: []
    resume: Sequence[str] = ()
    """The words before a conversation's id in the command that opens it in a terminal."""
    environment: Mapping[str, str] = field(default_factory=dict)


def not_logged_in(name: str, how: str) -> Failure:
    return Failure(f"{name} is not logged in on the worker's machine. {how}")


def at_its_limit(name: str, said: str) -> Failure:
    return Failure(f"{name} has reached a rate or usage limit. It said: {said}")
