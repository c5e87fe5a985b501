"""A request that claims to come from a provider."""

import hmac
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from threadbox.common.errors import Refusal, invalid
from threadbox.common.logs import logger
from threadbox.common.unicode import well_formed

T = TypeVar("T")

MALFORMED = (AttributeError, LookupError, TypeError, ValueError, OverflowError)


@dataclass(frozen=True)
class Webhook:
    method: str
    headers: Mapping[str, str]
    query: Mapping[str, Any]
    body: bytes

    @cached_property
    def json(self) -> dict[str, Any]:
        try:
            return dict(read_json(self.body))
        except (*MALFORMED, RecursionError):
            raise invalid("body", "the request cannot be read.", advice="It must be a JSON object.") from None


def read_json(body: bytes | str) -> Any:
    return json.loads(well_formed(json.dumps(json.loads(body), ensure_ascii=False)))


def forged(problem: str) -> Refusal:
    return Refusal("forbidden", f"{problem} Check the channel's settings.")


def is_secret(given: object, secret: str) -> bool:
    return hmac.compare_digest(well_formed(str(given)).encode(), secret.encode())


def each_of(items: Any, read: Callable[[Any], Iterable[T]]) -> Iterator[T]:
    """One item that cannot be read must not cost the rest of its batch."""
    for item in items if isinstance(items, list) else []:
        try:
            yield from read(item)
        except MALFORMED as error:
            logger.warning("Skipped a malformed item", error=type(error).__name__)


def placeholder(what: object) -> str:
    return f"[Threadbox cannot show this message: {str(what)[:40]}]"
