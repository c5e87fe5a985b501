"""What a worker keeps about a thread's files. Trees and commits are git's ids."""

import secrets
from typing import Any, Literal

from pydantic import BaseModel, Field

from threadbox_cli.repository.checkpoints import Checkpoint
from threadbox_cli.repository.pull_requests import Checks, State
from threadbox_cli.repository.round_changes import LeftOut

ChangesState = Literal["open", "landed", "discarded"]


class Beginning(BaseModel):
    """Where a round began in its thread and its conversation."""

    first_seq: int
    request: str
    planning: bool = False
    news_told: int = 0
    began_conversation: bool = False
    turn_id: str | None = None


class PastRound(BaseModel):
    number: int
    beginning: Beginning
    conversation_id: str | None
    before: str
    after: str
    paths: list[str]
    left_out: LeftOut
    brought_in: int
    conflicts: list[str]
    head: str | None
    """The commit that was checked out when it began."""


class Undone(BaseModel):
    round: PastRound
    facts: dict[str, Any]
    """The conversation's, as they were just before."""


class PullRequest(BaseModel):
    branch: str
    remote: str
    tool: str | None = None
    url: str | None = None
    state: State = "pushed"
    checks: Checks | None = None
    onto: str
    """The remote's base, as it was."""
    base: str
    """The commit that the changes were measured against."""
    pushed_tree: str
    """The changes, on `onto`."""
    content: str


class Outcome(BaseModel):
    """How an errand ended."""

    body: str = ""
    detail: str = ""
    """What a program printed. It is for people only, so it is in no post."""
    failed: bool = False
    conflicts: list[str] = []
    file_id: str | None = None


class Plan(BaseModel):
    """What an errand has decided to do, on disk before it changes anything. Each step can be taken again."""

    errand_id: str
    old: str = ""
    new: str = ""
    """What the files change from and to."""
    ref: str = ""
    """Where what it takes away is kept."""
    commit: str = ""
    base: str = ""
    """What it lands, and on which branch."""
    was_there: bool = False
    """The base had the changes already, so the commit is only its tip."""
    facts: dict[str, Any] = {}
    pull_request: PullRequest | None = None


class History(BaseModel):
    keeper: str = Field(default_factory=lambda: secrets.token_hex(8))
    state: ChangesState = "open"
    serial: int = 0
    """Counts rounds and undoings."""

    branch: str = ""
    base: str = ""
    start: str = ""
    """The commit that its worktree began at."""
    set_up_with: str | None = None
    before: Checkpoint | None = None
    beginning: Beginning | None = None
    """Both are set from the start of a round until its changes have been recorded."""
    rounds: list[PastRound] = []
    undone: list[Undone] = []
    undone_posts: list[tuple[int, int]] = []
    news: list[str] = []
    """What the person has done with the files, for the conversation."""

    last_ignored: list[str] = []
    not_its_own: list[str] = []
    """Ignored files that were there before a round. No change to the rules for ignoring makes them the thread's."""
    secret_blobs: list[str] = []

    plan: Plan | None = None
    ended: tuple[str, Outcome] | None = None
    """The last errand other than fetching a file, so that one which is offered again is not done again."""
    check: dict[str, Any] | None = None
    checks_begun: str = ""
    pull_request: PullRequest | None = None
    measured: dict[str, Any] = {}
    """As the app last got it."""
    uploaded: dict[str, str] = {}
    """File ids, by what they hold."""
    is_reported: bool = True
