"""What a worker needs of a client: a driver that opens conversations, which take messages and tell of events."""

from base64 import b64encode
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from anyio.abc import TaskGroup

from threadbox_cli.asking.prompts import Answered
from threadbox_cli.machine.bounded_words import BoundedWords
from threadbox_cli.machine.json_program import JsonProgram
from threadbox_cli.server import api

PLAN = "plan"
DISMISSED = "Your person dismissed this in their Threadbox inbox without allowing it."


class Failure(Exception):
    """The turn failed, and the conversation can take another. Its text is for the person."""


class NotLoggedIn(Failure):
    """A client reads its login when it starts, so this also ends the conversation."""

    def __init__(self, name: str, how: str) -> None:
        super().__init__(f"{name} is not logged in on the worker's machine. {how}")


class AtItsLimit(Failure):
    def __init__(self, name: str, said: str, resets_at: float | None) -> None:
        super().__init__(f"{name} has reached a rate or usage limit. It said: {said}")
        self.resets_at = resets_at


class CannotContinue(Exception):
    """The client no longer has the conversation. Nothing of the turn has happened."""


class NoRound(Exception):
    """Nobody can be asked, since the round has ended. That is no decision of the person's."""


class Picture(NamedTuple):
    path: Path
    media_type: str

    @property
    def base64(self) -> str:
        return b64encode(self.path.read_bytes()).decode()


class Attached(NamedTuple):
    path: Path
    picture: Picture | None
    """What a model can be shown of it."""


class Opening(NamedTuple):
    folder: Path
    conversation_id: str | None
    files_folder: Path
    private: Sequence[Path]
    """What the client is to be denied."""
    rewind_before: str | None = None
    """A turn's id. The conversation goes on in a copy that ends before that turn."""
    mode: str | None = None
    """The one that it will be told to use."""


class Wanted(NamedTuple):
    """Each is from the client's menu, or None for its usual one."""

    model: str | None = None
    effort: str | None = None
    mode: str | None = None
    planning: bool = False
    """Then `mode` is the one to go back to."""


class Message(NamedTuple):
    words: str
    attached: Sequence[Attached] = ()
    command: str | None = None
    """One of the client's own. The words are then its arguments, and hold nobody's but the person's."""
    post_id: str | None = None
    """Set for one that was sent while the round ran."""

    @property
    def as_typed(self) -> str:
        return f"/{self.command} {self.words}".rstrip() if self.command else self.words


class Began(NamedTuple):
    conversation_id: str


class TurnBegan(NamedTuple):
    """Only a client that can rewind tells of this."""

    turn_id: str


class Doing(NamedTuple):
    """For what is no step, such as waiting."""

    what: str


StepKind = Literal["words", "command", "edit", "read", "tool", "input"]
StepStatus = Literal["running", "done", "failed", "denied"]


class Step(NamedTuple):
    """A new step, or news of the one with that key. What is None stays."""

    key: str
    kind: StepKind | None = None
    title: str | None = None
    status: StepStatus | None = None
    output: str | None = None
    more_title: str = ""
    more_output: str = ""
    exit_code: int | None = None


class Checklist(NamedTuple):
    items: list[tuple[str, str]]
    """Each one's text and status."""


class Offers(NamedTuple):
    menu: api.Menu


class InUse(NamedTuple):
    model: str | None
    effort: str | None
    mode: str | None


class Heard(NamedTuple):
    """The model has been given a message that steers it."""

    post_id: str


class Used(NamedTuple):
    """Since it last said so."""

    input_tokens: int
    output_tokens: int


class CostSoFar(NamedTuple):
    """Of the whole conversation."""

    usd: float


class ContextFill(NamedTuple):
    tokens: int
    size: int | None


class Limits(NamedTuple):
    limits: list[api.UsageLimit]


Counted = Used | CostSoFar | ContextFill
Event = Began | TurnBegan | Doing | Step | Checklist | Offers | InUse | Heard | Counted | Limits


class Ask(NamedTuple):
    questions: list[api.QuestionArguments]
    context: str = ""
    step: str | None = None
    """The key of the step that an approval is for."""
    optional: frozenset[str] = frozenset()
    """The keys of the questions that need no answer."""


def usage_limit(name: str, used_percent: float, resets_at: float | None) -> api.UsageLimit:
    return {"name": name, "used_percent": min(100, round(used_percent)), "resets_at": as_a_time(resets_at)}


def as_a_time(seconds: float | None) -> str | None:
    return datetime.fromtimestamp(seconds, UTC).isoformat() if seconds else None


class Listener(Protocol):
    def tell(self, event: Event) -> None: ...

    def asking(self, ask: Ask) -> AbstractAsyncContextManager[Answered | None]:
        """Waits for the person, and gives None if they dismissed it. Cancelling withdraws the questions.

        The block hands the answers to the client, and the thread then shows them as received. Raises NoRound.
        """


class Conversation(Protocol):
    @property
    def menu(self) -> api.Menu: ...

    async def choose(self, wanted: Wanted) -> None:
        """Before each turn, and during one if the driver says that it can. It tells of what is then InUse."""

    async def steer(self, message: Message) -> None:
        """Tries to add it to the running turn. If that ends before it is Heard, it has not arrived and never will."""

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
    changes_mode_in_a_turn: bool = True
    start_only_modes: frozenset[str] = frozenset()
    """Those that a process can use only if it was started for them."""
    package: str = ""
    """What installs it from npm."""
    terminal_name: str | None = None
    """What its hooks call it, if it can go on with a conversation that they have reported."""
