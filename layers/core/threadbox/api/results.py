"""What commands return, and what of it their receipts keep."""

from typing import Any, ClassVar, Self

from threadbox.api.call import Call
from threadbox.model.record import Value


class Result(Value):
    """Receipts outlive releases, so a field that is added to a result needs a default."""

    replayed: bool = False

    @property
    def found_nothing(self) -> bool:
        """A command with patience is tried again while this holds."""
        return False

    def for_receipt(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"replayed"})

    @classmethod
    def from_receipt(cls, call: Call, kept: dict[str, Any]) -> Self:
        return cls.model_validate(kept)


class SecretResult(Result):
    """Shows a secret once. It is not kept, so a replay says how to get another."""

    SECRET: ClassVar[str]
    HOW_TO_REPLACE: ClassVar[str]

    note: str | None = None

    def for_receipt(self) -> dict[str, Any]:
        return super().for_receipt() | {
            self.SECRET: None,
            "note": f"{self.SECRET} is shown once. {self.HOW_TO_REPLACE}",
        }
