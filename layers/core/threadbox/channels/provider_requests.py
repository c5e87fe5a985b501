"""Requests to a provider."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from threadbox.channels.provider import Rejected, Throttled
from threadbox.channels.webhook import MALFORMED, read_json
from threadbox.common import limits, text
from threadbox.outside import destination_rules, network
from threadbox.outside.network import Reply

ANSWER_BYTES = 5 * 2**20
NEVER_PASSED_ON = (521, 522, 523, 530)
"""What Cloudflare, and so BlueBubbles' usual tunnel, answers when it cannot reach what is behind it."""


@dataclass(frozen=True)
class Answer:
    reply: Reply
    json: dict[str, Any]
    """Empty unless the body is a JSON object."""

    def at(self, *path: str | int) -> Any:
        found: Any = self.json
        try:
            for step in path:
                found = found[step]
        except (LookupError, TypeError):
            return None
        return found

    def require_ok(self, name: str, said: object = None, *, retry_on: Collection[int] = (429,)) -> None:
        """A server's error leaves open whether it acted."""
        status = self.reply.status
        problem = f"{name} answered {status}" + (f": {text.cut(str(said), 200).rstrip('.')}." if said else ".")
        if status in retry_on or status in NEVER_PASSED_ON:
            raise Throttled(problem, self.reply.retry_after)
        if status >= 500 or status == 408:
            raise network.Unanswered(problem)
        if not self.reply.ok:
            raise Rejected(problem)

    def message_id(self, name: str, *path: str | int) -> str:
        if not (found := self.at(*path)):
            raise network.Unanswered(f"{name} gave the message no id.")
        return str(found)


def ask(
    method: str,
    url: str,
    headers: Mapping[str, str],
    body: bytes | None,
    hosts: Sequence[str] = (),
    seconds: float | None = None,
) -> Answer:
    reply = network.request(method, url, headers, body, hosts=hosts, most_bytes=ANSWER_BYTES, seconds=seconds)
    try:
        return Answer(reply, dict(read_json(reply.body)))
    except (*MALFORMED, RecursionError):
        return Answer(reply, {})


def post_json(
    url: str, headers: Mapping[str, str], body: object, hosts: Sequence[str] = (), seconds: float | None = None
) -> Answer:
    return ask("POST", url, {"content-type": "application/json", **headers}, json.dumps(body).encode(), hosts, seconds)


def download(name: str, url: str, headers: Mapping[str, str], hosts: Sequence[str] = ()) -> bytes:
    return content_of(name, get_file(url, headers, hosts))


def get_file(url: str, headers: Mapping[str, str], hosts: Sequence[str]) -> Reply:
    return network.request("GET", url, headers, hosts=hosts, most_bytes=limits.FILE_BYTES + 1)


def content_of(name: str, reply: Reply) -> bytes:
    Answer(reply, {}).require_ok(name)
    if len(reply.body) <= limits.FILE_BYTES and str(len(reply.body)) != reply.headers.get(
        "content-length", str(len(reply.body))
    ):
        raise network.Unanswered(f"{name} sent only a part of it.")
    return reply.body


def require_own_host(url: str, known_url: str, hosts: Sequence[str]) -> None:
    """For an address that came in a message or an answer, before a credential goes to it."""
    if not url.startswith(f"{destination_rules.origin(known_url)}/") and destination_rules.url_problem(
        url, allow_loopback=False, hosts=hosts
    ):
        raise Rejected("Its address is not the provider's own.")
