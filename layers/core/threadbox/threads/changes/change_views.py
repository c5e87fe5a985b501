"""Changes and errands as callers see them."""

from datetime import datetime

from pydantic import Field

from threadbox.api.results import Result
from threadbox.model.record import Value
from threadbox.threads.changes.change_records import Errand, ErrandKind, ErrandStatus


class ErrandView(Value):
    errand_id: str
    kind: ErrandKind
    status: ErrandStatus
    reason: str | None = Field(description="How it ended, in Markdown.")
    revision: str
    can_cancel: bool
    cut_off: bool = Field(description="Its worker has fallen silent. It goes on when that is back.")
    conflicts: list[str] = Field(description="The files in whose way it failed.")
    file_id: str | None = Field(description="The file that it fetched.")
    created_at: datetime


class ErrandResult(Result):
    errand: ErrandView


def errand_view(errand: Errand, now: datetime) -> ErrandView:
    return ErrandView(
        **errand.model_dump(include={"kind", "status", "reason", "revision", "conflicts", "file_id", "created_at"}),
        errand_id=errand.errand_id,
        can_cancel=errand.is_pending and not errand.is_committed,
        cut_off=errand.lease_until is not None and errand.lease_until <= now,
    )
