"""The record of an admin reading another person's threads, or opening a way to them."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from threadbox.model.accounts import Participant
from threadbox.model.record import Key, Listing, Record, latest_first

INSPECTIONS = "inspections"

EVERYBODY = Participant(id="everybody", kind="system", name="everybody")
"""Whom an export is recorded as inspecting."""


class Inspection(Record):
    KIND = "inspection"

    inspection_id: str
    admin: Participant
    person: Participant
    kind: Literal["reading", "sign_in_link", "group"] = Field(
        default="reading", description="They read the threads, made a sign-in link, or recovered the group in reason."
    )
    reason: str | None = None
    started_at: datetime
    ends_at: datetime

    @staticmethod
    def at(inspection_id: str) -> Key["Inspection"]:
        return Key(f"inspection#{inspection_id}", "inspection")

    @property
    def key(self) -> Key["Inspection"]:
        return self.at(self.inspection_id)

    @property
    def listing(self) -> Listing:
        return Listing(INSPECTIONS, latest_first(self.started_at) + self.inspection_id)
