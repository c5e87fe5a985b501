"""Waiting here, on the socket. The server is only ever asked what there is now."""

import time
from collections.abc import Awaitable, Callable

from anyio.abc import TaskGroup
from pydantic import NonNegativeFloat, TypeAdapter, ValidationError

from threadbox.api.mcp_sessions import session_in
from threadbox_cli.machine.notes import Json
from threadbox_cli.mcp.remote_tools import RemoteTools, will_pass
from threadbox_cli.server import api
from threadbox_cli.server.client import Unreachable
from threadbox_cli.server.lookout import LONGEST_PAUSE_SECONDS, Interest, Lookout, Socket

TOOLS = ("wait_for_reply", "claim_work")
PROGRESS_SECONDS = 20.0
"""Clients give up on a call that has been silent for long."""

Progress = Callable[[float], Awaitable[None]]
Look = Callable[[Lookout], Awaitable[bool]]


class LongWaits:
    def __init__(self, remote: RemoteTools, longest: int, tasks: TaskGroup) -> None:
        self._remote, self._longest, self._tasks = remote, longest, tasks
        self._spare: Socket | None = None
        self._claims_sent: set[str] = set()

    def described(self, tool: Json) -> Json:
        default = "which is the default" if tool["name"] == "wait_for_reply" else "and 0 by default"
        seconds = {"type": "number", "description": f"How long to wait: at most {self._longest}, {default}."}
        tool["inputSchema"]["properties"]["timeout_seconds"] = seconds
        return tool

    async def call(self, name: str, arguments: Json, meta: Json, progress: Progress) -> Json:
        given, default = arguments.get("timeout_seconds"), self._longest if name == "wait_for_reply" else 0
        try:
            seconds = TypeAdapter(NonNegativeFloat).validate_python(default if given in (None, "") else given)
        except ValidationError:
            # The server says what is wrong with it.
            return await self._remote.call(name, arguments, meta)
        wait = self._for_a_reply if name == "wait_for_reply" else self._for_work
        return await wait(arguments | {"timeout_seconds": 0}, meta, min(seconds, self._longest), progress)

    async def _for_a_reply(self, arguments: Json, meta: Json, seconds: float, progress: Progress) -> Json:
        result: Json = {}

        async def look(lookout: Lookout) -> bool:
            nonlocal result
            result = await self._remote.call("wait_for_reply", arguments, meta)
            if will_pass(result):
                raise Unreachable(result["structuredContent"]["error"]["message"])
            if (waited := result["structuredContent"]).get("status") != "waiting":
                return True
            arguments["cursor"] = waited["cursor"]
            lookout.look_again_in(waited.get("look_again_in"))
            return False

        await self._until(look, _watched(arguments, meta), seconds, progress)
        return result

    async def _for_work(self, arguments: Json, meta: Json, seconds: float, progress: Progress) -> Json:
        """Claims once, since a claim's request id is spent even if it finds nothing."""

        async def look(lookout: Lookout) -> bool:
            if (await (await self._remote.agent()).call(api.list_work(limit=1)))["items"]:
                return True
            lookout.found_no_work()
            return False

        request_id = str(arguments.get("request_id") or "")
        if seconds and request_id not in self._claims_sent:
            await self._until(look, api.open_socket(work=True), seconds, progress)
        self._claims_sent |= {request_id} - {""}
        return await self._remote.call("claim_work", arguments, meta)

    async def _until(self, look: Look, interest: Interest, seconds: float, progress: Progress) -> None:
        """Outlasts a server that is down, unless it still is at the end."""
        started, lookout = time.monotonic(), Lookout(await self._socket_for(interest))
        is_due, has_run_out, has_failed = True, False, False
        try:
            while not has_run_out:
                left = started + seconds - time.monotonic()
                try:
                    if is_due or (has_failed and left <= 0):
                        if await look(lookout):
                            return
                        has_failed = False
                except Unreachable:
                    if left <= 0:
                        raise
                    has_failed = True
                    lookout.look_again_in(LONGEST_PAUSE_SECONDS)
                if not (has_run_out := left <= 0):
                    await progress(time.monotonic() - started)
                    is_due = await lookout.wait(min(left, PROGRESS_SECONDS))
        finally:
            # After `waiting` the model asks again, and the same socket serves.
            unwanted, self._spare = (self._spare, lookout.socket) if has_run_out else (lookout.socket, self._spare)
            if unwanted:
                unwanted.close()

    async def _socket_for(self, interest: Interest) -> Socket:
        if (spare := self._spare) and spare.interest == interest:
            self._spare = None
            return spare
        return Socket(await self._remote.agent(), interest, self._tasks)


def _watched(arguments: Json, meta: Json) -> Interest:
    if thread_id := arguments.get("thread_id"):
        return api.open_socket(thread_ids=[thread_id])
    session = session_in("wait_for_reply", arguments, meta)
    # A cursor alone does not say what it watches, so every change is worth a look.
    return api.open_socket(agent_sessions=[session] if session else None)
