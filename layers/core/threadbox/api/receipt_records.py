"""What a request id has been spent on. Receipts never expire."""

from typing import Any

from threadbox.model.record import Key, Record


class Receipt(Record):
    KIND = "receipt"

    receipt_id: str
    fingerprint: str
    """Of the operation and its payload."""
    scope_ids: list[str] = []
    """A replay is only for a caller who can still read these."""
    result: dict[str, Any] = {}
    versions: dict[str, int] = {}
    """For a batch: each thread's version when the batch began."""

    @staticmethod
    def at(receipt_id: str) -> Key["Receipt"]:
        return Key(f"receipt#{receipt_id}", "receipt")

    @property
    def key(self) -> Key["Receipt"]:
        return self.at(self.receipt_id)


class BatchOutcome(Record):
    """What a batch did to one of its threads. Written with the effect, and for skips too."""

    KIND = "batch_outcome"

    receipt_id: str
    index: int
    thread_id: str
    skipped: str | None = None
    version: int = 0

    @staticmethod
    def at(receipt_id: str, index: int) -> Key["BatchOutcome"]:
        return Key(f"receipt#{receipt_id}", f"outcome#{index:03d}")

    @property
    def key(self) -> Key["BatchOutcome"]:
        return self.at(self.receipt_id, self.index)
