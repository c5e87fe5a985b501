"""Listing and calling the tools at the server's /mcp, so that both doors give the same results."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from mcp import MCPError

from threadbox_cli.server.client import BRIEFLY_SECONDS, Client, Unreachable, persistently
from threadbox_cli.terminal.connection import Json
from threadbox_cli.terminal.conversation import Note

_PASSING = {"busy", "rate_limited", "internal_error"}


class RemoteTools:
    def __init__(self, agent: Callable[[], Client], tool_set: str, kept_in: Path | None) -> None:
        self.agent, self._path = agent, f"/mcp?tools={tool_set}"
        self._last_list = Note(kept_in / f"tools-{tool_set}.json") if kept_in else None

    def listed(self) -> list[Json]:
        """A client asks only once, so one that starts while the server is down gets the last list."""
        try:
            tools: list[Json] = self._request("tools/list")["tools"]
        except Unreachable:
            if not (tools := self._last_list.read() if self._last_list else []):
                raise
        if self._last_list:
            with suppress(OSError):
                self._last_list.write(tools)
        return tools

    def call(self, name: str, arguments: Json, meta: Json) -> Json:
        """With a request id, which makes that harmless, it is repeated for a moment if nothing answers."""
        once = partial(self._request, "tools/call", name=name, arguments=arguments, _meta=meta)
        return persistently(once, BRIEFLY_SECONDS if arguments.get("request_id") else 0)

    def _request(self, method: str, **params: Any) -> Json:
        answer = self.agent().post(self._path, jsonrpc="2.0", id=1, method=method, params=params)
        if error := answer.get("error"):
            raise MCPError(error["code"], error["message"])
        result: Json = answer["result"]
        return result


def will_pass(result: Json) -> bool:
    """It is a refusal that says to try again."""
    return bool(result.get("isError")) and result["structuredContent"]["error"]["code"] in _PASSING
