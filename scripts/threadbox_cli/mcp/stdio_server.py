"""The MCP server that a client talks to over standard input and output."""

import json
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import anyio
import click
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from threadbox import __version__
from threadbox.api.mcp_instructions import INSTRUCTIONS
from threadbox.api.mcp_sessions import CODEX_THREAD
from threadbox_cli.machine.notes import Json
from threadbox_cli.machine.tasks import background
from threadbox_cli.mcp import files_by_path, long_waits
from threadbox_cli.mcp.long_waits import LongWaits, Progress
from threadbox_cli.mcp.remote_tools import RemoteTools
from threadbox_cli.server.client import Refused, Unreachable


def serve(remote: RemoteTools, folder: Path, longest_wait: int) -> None:
    """Returns when the client closes standard input."""

    async def listen() -> None:
        async with background() as tasks, stdio_server() as (incoming, outgoing):
            server = _server(remote, folder, LongWaits(remote, longest_wait, tasks))
            await server.run(incoming, outgoing, server.create_initialization_options())

    with suppress(KeyboardInterrupt):
        anyio.run(listen)


def _server(remote: RemoteTools, folder: Path, waits: LongWaits) -> Server[Any]:
    changes = {files_by_path.TOOL: files_by_path.described} | dict.fromkeys(long_waits.TOOLS, waits.described)

    async def list_tools(context: ServerRequestContext[Any], params: Any) -> types.ListToolsResult:
        try:
            listed = await remote.listed()
        except click.ClickException as error:
            raise MCPError(types.INTERNAL_ERROR, error.message) from None
        tools = [changes[each["name"]](each) if each["name"] in changes else each for each in listed]
        return types.ListToolsResult.model_validate({"tools": tools})

    async def run(name: str, arguments: Json, meta: Json, progress: Progress) -> Json:
        if name in long_waits.TOOLS:
            return await waits.call(name, arguments, meta, progress)
        if name == files_by_path.TOOL and (path := arguments.pop("path", None)):
            created = await (await remote.agent()).on_disk(partial(files_by_path.upload, folder, path, arguments))
            return _result(json.dumps(created), created)
        return await remote.call(name, arguments, meta)

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        meta = {name: value for name, value in dict(params.meta or {}).items() if name == CODEX_THREAD}
        try:
            result = await run(params.name, dict(params.arguments or {}), meta, context.session.report_progress)
        except click.ClickException as error:
            result = _refusal(error)
        return types.CallToolResult.model_validate(result)

    return Server(
        "threadbox",
        title="Threadbox",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _result(text: str, content: Json) -> Json:
    return {"content": [{"type": "text", "text": text}], "structuredContent": content}


def _refusal(error: click.ClickException) -> Json:
    if isinstance(error, Refused):
        code, message = error.code, error.message.removeprefix(f"{error.code}: ")
    elif isinstance(error, Unreachable):
        code, message = "busy", f"{error.message} Try again, with the same request_id if there was one."
    else:
        code, message = "unauthenticated", error.message
    return _result(f"{code}: {message}", {"error": {"code": code, "message": message}}) | {"isError": True}
