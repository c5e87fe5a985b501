"""What a worker needs of a client: a driver that opens conversations, which take messages and tell of events."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from anyio.abc import TaskGroup

from threadbox_cli.asking.prompts import Answered
from threadbox_cli.machine.bounded_words import BoundedWords
from threadbox_cli.machine.json_program import JsonProgram
from threadbox_cli.server import api

DISMISSED = "Your person dismissed this in their Threadbox inbox without allowing it."


class Failure(Exception):
    """The turn failed, and the conversation can take another. Its text is for the person."""


class NotLoggedIn(Failure):
    """A client reads its login when it starts, so this also ends the conversation."""

    def __init__(self, name: str, how: str) -> None:
        super().__init__(f"{name} is not logged in on the worker's machine. {how}")


def at_its_limit(name: str, said: str) -> Failure:
    return Failure(f"{name} has reached a rate or usage limit. It said: {said}")


class CannotContinue(Exception):
    """The client no longer has the conversation. Nothing of the turn has happened."""


class NoRound(Exception):
    """Nobody can be asked, since the round has ended. That is no decision of the person's."""


class Attached(NamedTuple):
    path: Path
    image_type: str | None
    """Set for a picture that a model can be shown."""


class Opening(NamedTuple):
    folder: Path
    conversation_id: str | None
    files_folder: Path
    planning: bool
    private: Sequence[Path]
    """What the client is to be denied."""
    rewind_before: str | None = None
    """A turn's id. The conversation goes on in a copy that ends before that turn."""


class Message(NamedTuple):
    words: str
    attached: Sequence[Attached]
    planning: bool


class Began(NamedTuple):
    conversation_id: str


class TurnBegan(NamedTuple):
    """Only a client that can rewind tells of this."""

    turn_id: str


class Doing(NamedTuple):
    what: str


class Checklist(NamedTuple):
    steps: list[tuple[str, str]]
    """Each one's text and status."""


class Planning(NamedTuple):
    is_on: bool


Event = Began | TurnBegan | Doing | Checklist | Planning


class Listener(Protocol):
    def tell(self, event: Event) -> None: ...

    def asking(
        self, questions: list[api.QuestionArguments], context: str = ""
    ) -> AbstractAsyncContextManager[Answered | None]:
        """Waits for the person, and gives None if they dismissed it. Cancelling withdraws the questions.

        The block hands the answers to the client, and the thread then shows them as received. Raises NoRound.
        """


class Conversation(Protocol):
    async def turn(self, message: Message) -> BoundedWords:
        """Returns the final words. Raises Failure, CannotContinue, or Exited if the program ended first."""

    async def interrupt(self) -> None:
        """Asks the client to end its turn, which lets it stop the commands that it started."""

    def went_on_elsewhere(self) -> bool:
        """Whether it has had turns that this process knows nothing of, as in the person's terminal."""


@dataclass(frozen=True)
class Driver:
    name: str
    program: list[str]
    open: Callable[[JsonProgram, Opening, Listener, TaskGroup], Awaitable[Conversation]]
    """The tasks last as long as the conversation."""
    arguments: Callable[[Opening], list[str]] = lambda opening: []
    resume: Sequence[str] = ()
    """The words before a conversation's id in the command that opens it in a terminal."""
    is_exclusive: bool = False
    """A terminal cannot go on with a conversation until the worker's process has let go of it."""
    environment: Mapping[str, str] = field(default_factory=dict)
