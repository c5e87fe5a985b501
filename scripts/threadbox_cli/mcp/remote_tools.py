"""Listing and calling the tools at the server's /mcp, so that both doors give the same results."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import anyio
from anyio import to_thread
from mcp import MCPError

from threadbox_cli.machine.notes import Json, Note
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import BRIEFLY, Client, Unreachable
from threadbox_cli.server.request import Request

_PASSING = {"busy", "rate_limited", "internal_error"}


class RemoteTools:
    def __init__(self, sign_on: Callable[[], Client], tool_set: str, kept_in: Path | None) -> None:
        self._sign_on, self._signing_on, self._path = sign_on, anyio.Lock(), f"/mcp?tools={tool_set}"
        self._agent: AsyncClient | None = None
        self._last_list = Note(kept_in / f"tools-{tool_set}.json") if kept_in else None

    async def agent(self) -> AsyncClient:
        """On first use, since the server may well start after the client."""
        async with self._signing_on:
            if self._agent is None:
                self._agent = AsyncClient(await to_thread.run_sync(self._sign_on, abandon_on_cancel=True), timeout=40)
            return self._agent

    async def listed(self) -> list[Json]:
        """A client asks only once, so one that starts while the server is down gets the last list."""
        try:
            tools: list[Json] = (await self._request("tools/list", {}))["tools"]
        except Unreachable:
            if not (tools := self._last_list.read() if self._last_list else []):
                raise
        if self._last_list:
            with suppress(OSError):
                self._last_list.write(tools)
        return tools

    async def call(self, name: str, arguments: Json, meta: Json) -> Json:
        """With a request id, which makes that harmless, it is repeated for a moment if nothing answers."""
        params = {"name": name, "arguments": arguments, "_meta": meta}
        return await self._request("tools/call", params, BRIEFLY if arguments.get("request_id") else 0)

    async def _request(self, method: str, params: Json, patience: float = 0) -> Json:
        request = Request[Json]("POST", self._path, {"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        answer = await (await self.agent()).call(request, patience)
        if error := answer.get("error"):
            raise MCPError(error["code"], error["message"])
        result: Json = answer["result"]
        return result


def will_pass(result: Json) -> bool:
    """It is a refusal that says to try again."""
    return bool(result.get("isError")) and result["structuredContent"]["error"]["code"] in _PASSING
