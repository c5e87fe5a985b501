"""A call of one operation, as a value that can be sent any number of times."""

import json
import secrets
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, Self, TypedDict, TypeVar
from urllib.parse import quote

R_co = TypeVar("R_co", covariant=True)
T = TypeVar("T")


class Paged(TypedDict):
    next_cursor: str | None


class Page(Paged, Generic[T]):
    items: list[T]


@dataclass(frozen=True)
class Request(Generic[R_co]):
    method: Literal["GET", "POST"]
    route: str
    arguments: dict[str, Any]
    """None means omitted. A name that Python reserves ends in an underscore."""

    def with_id(self) -> Self:
        """So that it happens once, however often it is sent."""
        return self.given(request_id=self.arguments.get("request_id") or secrets.token_hex(16))

    def given(self, **more: object) -> Self:
        return replace(self, arguments=self.arguments | more)

    def for_http(self) -> dict[str, Any]:
        given = {name.rstrip("_"): value for name, value in self.arguments.items() if value is not None}
        in_path = {name: quote(given.pop(name), safe="") for name in list(given) if f"{{{name}}}" in self.route}
        target = {"method": self.method, "url": self.route.format(**in_path)}
        if self.method == "GET":
            return target | {"params": given}
        # Escaping every letter could triple the size. A lone surrogate is still escaped, for the server to name.
        return target | {"content": json.dumps(given, ensure_ascii=False).encode(errors="backslashreplace")}
