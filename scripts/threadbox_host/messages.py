"""HTTP requests and responses, as the host's parts hand them to each other."""

import json
from dataclasses import dataclass

from threadbox.common.errors import Refusal

Headers = list[tuple[str, str]]


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: str
    headers: Headers
    body: bytes


@dataclass(frozen=True)
class Response:
    status: int
    headers: Headers
    body: bytes

    @classmethod
    def of_aws(cls, status: int, **fields: object) -> "Response":
        """In the JSON protocol that SQS and SSM speak."""
        return cls(status, [("content-type", "application/x-amz-json-1.1")], json.dumps(fields).encode())

    @classmethod
    def refusing(cls, refusal: Refusal) -> "Response":
        return cls(refusal.status, [("content-type", "application/json")], json.dumps(refusal.as_json()).encode())
