"""How much room things take as JSON, which is how they are stored and sent."""

from collections.abc import Iterable

from pydantic import BaseModel

from threadbox.common.errors import invalid


def weight(value: BaseModel, *, as_stored: bool = False) -> int:
    return len(value.model_dump_json(exclude_defaults=as_stored).encode())


def fit(values: Iterable[BaseModel], most_bytes: int) -> bool:
    """Without defaults, so that a field which a later release adds refuses nothing that fitted before."""
    return sum(weight(value, as_stored=True) for value in values) <= most_bytes


def require_fits(values: Iterable[BaseModel], most_bytes: int, field: str, remedy: str) -> None:
    if not fit(values, most_bytes):
        exactly = f"more than {most_bytes:,} bytes as JSON. {remedy}"
        raise invalid(field, f"that is too long. {remedy}", for_programs=exactly, code="too_large")
