"""Questions, their answers, and the requests that still wait."""

from datetime import datetime
from typing import Literal

from pydantic import Field, JsonValue

from threadbox.model.record import THREAD_PREFIX, Key, Record, Value

EndState = Literal["answered", "withdrawn", "dismissed", "expired"]
ActionKind = Literal["command", "edit", "plan", "fetch", "other"]

WHOLE_REQUEST = ""
"""Stands where a question's key would, for a post that needs input without asking a question."""
REQUEST_PREFIX = "request#"
"""Of the sort key of a request that is open."""


class Option(Value):
    label: str
    detail: str | None = None


class Action(Value):
    """What an agent wants to do. A question that has one is an approval."""

    kind: ActionKind
    tool: str
    input: dict[str, JsonValue] | None = Field(
        default=None, description="The tool's arguments. Null if they are too large for a post: get_post has them."
    )
    cwd: str | None = None
    in_worktree: bool = Field(default=False, description="cwd is the project's folder in the thread's own worktree.")
    editable: bool = False
    line: int | None = Field(default=None, description="For an edit: where in the file its old text starts.")
    parts: int = Field(default=0, description="In how many parts a large input is stored.")
    digest: str | None = Field(default=None, description="Of a large input, to tell whether two are the same.")


class ActionPart(Record):
    """A piece of a large action's input, as JSON text. It is written with its post and never changes."""

    KIND = "action_part"

    post_id: str
    ordinal: int
    """Of the question, among the post's."""
    part: int
    text: str

    @staticmethod
    def at(post_id: str, ordinal: int, part: int) -> Key["ActionPart"]:
        return Key(f"actions#{post_id}", f"{ordinal:02d}#{part:03d}")

    @property
    def key(self) -> Key["ActionPart"]:
        return self.at(self.post_id, self.ordinal, self.part)


class Question(Value):
    key: str
    prompt: str
    options: list[Option] = []
    multiple: bool = False
    recommended: str | None = None
    stopped: bool = False
    holds_up: list[str] = []
    expires_at: datetime | None = None
    default: str | list[str] | None = None
    action: Action | None = None
    lease_seconds: int | None = None
    round_id: str | None = None
    starts_work_for: str | None = Field(
        default=None, description="Its asker may not start work. Allow gives the action's request to this agent."
    )

    @property
    def is_collected(self) -> bool:
        """Its asker fetches the answer with keep_asking, and no wait or round is given it."""
        return bool(self.lease_seconds or self.round_id)


class Answer(Value):
    post_id: str
    key: str
    prompt: str
    """The start of the question, so that a reply makes sense by itself."""
    choices: list[str] = []
    text: str | None = None
    edited_input: dict[str, JsonValue] | None = Field(
        default=None, description="With Allow: the arguments to use in place of the action's."
    )


class Ending(Value):
    state: EndState
    number: int
    """Of the activity that ended it."""
    choices: list[str] = []
    at: datetime | None = None
    answer_seq: int | None = None
    answered_from: str | None = None
    """The device or channel on which an approval was decided."""
    edited: bool = False
    """What was allowed is the answer's `edited_input`."""
    received: bool | None = None
    """For an answer that is collected: whether the agent has it."""
    reason: str | None = None
    """Why it ended with no answer."""


class OpenRequest(Record):
    """What one post still wants from a person. Kept beside the head, so that no row has to read the log."""

    KIND = "open_request"

    thread_id: str
    person_id: str
    seq: int
    since: datetime
    questions: list[Question] = []
    stands_at: int | None = None
    """Where a flag sorts, if not at its post."""

    @staticmethod
    def at(thread_id: str, person_id: str, seq: int, *, asks: bool) -> Key["OpenRequest"]:
        # Flags sort before questions. A person's post outdates all earlier flags without touching them,
        # and one range, from the first later flag to the last question, holds exactly what still waits.
        return Key(THREAD_PREFIX + thread_id, f"{REQUEST_PREFIX}{person_id}#{'question' if asks else 'flag'}#{seq:08d}")

    @property
    def key(self) -> Key["OpenRequest"]:
        key = self.at(self.thread_id, self.person_id, self.stands_at or self.seq, asks=bool(self.questions))
        return Key(key.pk, f"{key.sk}#{self.seq:08d}") if self.stands_at else key
