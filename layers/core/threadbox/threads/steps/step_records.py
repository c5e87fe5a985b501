"""A round's steps and totals. They are apart from the thread's partition, so they make no row, push or unread mark."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from threadbox.common import limits
from threadbox.model.record import Key, Record
from threadbox.threads.options.option_records import Reported, Word

Tokens = Annotated[int, Field(ge=0, le=10**15)]


class RoundStep(Reported):
    number: Annotated[int, Field(ge=1, le=limits.ROUND_STEPS)]
    kind: Literal["words", "command", "edit", "read", "tool", "input"] = Field(
        description="words are what the agent says on its way, and input is a message that joined the round."
    )
    title: Annotated[str, Field(max_length=limits.STEP_TITLE)]
    status: Literal["running", "done", "failed", "denied", "stopped"] = "done"
    output: Annotated[str, Field(max_length=limits.STEP_OUTPUT)] = Field(default="", description="Its end.")
    exit_code: Annotated[int, Field(ge=-(2**32), le=2**32)] | None = None
    approval: Word | None = Field(default=None, description="The post that asked for it.")
    allowed: bool = False


class Usage(Reported):
    """Each is null if the client does not report it."""

    input_tokens: Tokens | None = None
    output_tokens: Tokens | None = None
    cost_usd: Annotated[float, Field(ge=0, le=10**9)] | None = None
    context_tokens: Tokens | None = Field(default=None, description="How much of its context is in use.")
    context_size: Tokens | None = None


class RoundLog(Record):
    KIND = "round_log"

    thread_id: str
    number: int
    after_seq: int = 0
    """The thread's last post when it was claimed."""
    started_at: datetime
    seconds: int = 0
    batches: int = 0
    steps: int = 0
    allowed: int = 0
    approvals: list[int] = []
    """The posts that its steps link to."""
    usage: Usage = Usage()

    @staticmethod
    def at(thread_id: str, number: int) -> Key["RoundLog"]:
        return Key(f"rounds#{thread_id}", f"{number:010d}")

    @property
    def key(self) -> Key["RoundLog"]:
        return self.at(self.thread_id, self.number)


class StepBatch(Record):
    """The steps that were new or had changed at one report. A step is as the last batch that has it says."""

    KIND = "step_batch"

    thread_id: str
    round: int
    number: int
    steps: list[RoundStep]

    @staticmethod
    def at(thread_id: str, round: int, number: int) -> Key["StepBatch"]:
        return Key(f"steps#{thread_id}#{round}", f"{number:08d}")

    @property
    def key(self) -> Key["StepBatch"]:
        return self.at(self.thread_id, self.round, self.number)
