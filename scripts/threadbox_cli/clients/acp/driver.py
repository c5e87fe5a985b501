"""Driving any agent that speaks the Agent Client Protocol."""

import asyncio
import json
from base64 import b64encode
from typing import Any, cast

import acp
from acp import schema
from pydantic import BaseModel

from threadbox import __version__
from threadbox_cli.asking import prompts
from threadbox_cli.asking.request import Answered
from threadbox_cli.clients.acp import requests
from threadbox_cli.clients.driver import CannotContinue, Driver, Failure, Listener, Turn, not_logged_in
from threadbox_cli.machine.json_program import ClientProcess
from threadbox_cli.terminal.connection import Json

NAME = "The agent"
AUTHENTICATION_REQUIRED = -32000
PLAN_MODE = "plan"
SAVING_SECONDS = 3.0
_CUT_SHORT = {
    "max_tokens": "It ran out of tokens.",
    "max_turn_requests": "It reached its limit of requests for one turn.",
    "refusal": "It refused to go on.",
}


class _Lines:
    """The library's transport, over a process that the worker watches."""

    def __init__(self, process: ClientProcess) -> None:
        self._process, self._lines = process, iter(process)

    async def send(self, message: Json) -> None:
        await asyncio.to_thread(self._process.send, json.dumps(message))

    async def receive(self) -> Json | None:
        line = await asyncio.to_thread(lambda: next(self._lines, None))
        return json.loads(line) if line else None

    async def close(self) -> None:
        await asyncio.to_thread(self._process.stop, patience=SAVING_SECONDS)


def _plain(value: BaseModel) -> Json:
    return value.model_dump(mode="json", by_alias=True, exclude_none=True)


class _Conversation:
    """It offers no files and no terminal, so the agent uses its own, under its own rules."""

    def __init__(self, process: ClientProcess, turn: Turn, listener: Listener) -> None:
        self._process, self._turn, self._listener = process, turn, listener
        self._calls: dict[str, Json] = {}
        self._reasons: list[str] = []
        self._words, self._is_speaking, self._is_replaying = "", False, True

    async def run(self) -> str | None:
        agent = acp.connect_to_agent(cast(acp.Client, self), _Lines(self._process), use_unstable_protocol=True)
        try:
            return await self._converse(agent)
        except ConnectionError:
            return None
        except acp.RequestError as error:
            if error.code == AUTHENTICATION_REQUIRED:
                raise not_logged_in(NAME, "Log in with its own command there.") from None
            raise Failure(f"{NAME} stopped with an error: {error} {error.data or ''}".strip()) from None
        finally:
            await agent.close()

    async def _converse(self, agent: acp.Agent) -> str:
        forms = schema.ElicitationCapabilities(form=schema.ElicitationFormCapabilities())
        us = schema.Implementation(name="threadbox", version=__version__)
        greeting = await agent.initialize(acp.PROTOCOL_VERSION, schema.ClientCapabilities(elicitation=forms), us)
        can = _plain(greeting).get("agentCapabilities", {})
        session_id, opened = await self._open(agent, can)
        self._listener.began(session_id)
        if self._turn.planning:
            if PLAN_MODE not in [each["id"] for each in opened.get("modes", {}).get("availableModes", [])]:
                self._listener.is_planning(False)
                raise Failure("This agent has no plan mode. Send the message again without /plan.")
            await agent.set_session_mode(session_id=session_id, mode_id=PLAN_MODE)
        loop = asyncio.get_running_loop()
        self._process.interrupt = lambda: (
            loop.is_closed() or asyncio.run_coroutine_threadsafe(agent.cancel(session_id), loop)
        )
        blocks = self._blocks(shows_pictures=can.get("promptCapabilities", {}).get("image", False))
        self._is_replaying = False
        while True:
            ending = (await agent.prompt(session_id=session_id, prompt=blocks)).stop_reason
            if ending in _CUT_SHORT:
                raise Failure(f"{self._words}\n\n{NAME} stopped early. {_CUT_SHORT[ending]}".strip())
            if not self._reasons:
                return self._words
            # A refused permission has no room for a reason, so that follows as a message.
            blocks, self._reasons = [schema.TextContentBlock(type="text", text="\n\n".join(self._reasons))], []
            self._is_speaking = False

    async def _open(self, agent: acp.Agent, can: Json) -> tuple[str, Json]:
        folder, known = str(self._turn.folder), self._turn.conversation_id
        if known is None:
            made = await agent.new_session(cwd=folder, mcp_servers=[])
            return made.session_id, _plain(made)
        resumes = "resume" in can.get("sessionCapabilities", {})
        if not (resumes or can.get("loadSession")):
            raise CannotContinue
        try:
            if resumes:
                return known, _plain(await agent.resume_session(session_id=known, cwd=folder, mcp_servers=[]))
            loaded = await agent.load_session(session_id=known, cwd=folder, mcp_servers=[])
        except acp.RequestError as error:
            if error.code == AUTHENTICATION_REQUIRED:
                raise
            raise CannotContinue from None
        return known, _plain(loaded) if loaded else {}

    def _blocks(self, *, shows_pictures: bool) -> list[Any]:
        files = [
            schema.ImageContentBlock(type="image", mime_type=image_type, data=b64encode(path.read_bytes()).decode())
            if image_type and shows_pictures
            else schema.ResourceContentBlock(type="resource_link", name=path.name, uri=path.as_uri())
            for path, image_type in self._turn.attached
        ]
        return [schema.TextContentBlock(type="text", text=self._turn.words), *files]

    async def session_update(self, session_id: str, update: BaseModel, **_: Any) -> None:
        match {} if self._is_replaying else _plain(update):
            case {"sessionUpdate": "agent_message_chunk", "content": {"text": words}}:
                self._words, self._is_speaking = self._words * self._is_speaking + words, True
            case {"sessionUpdate": "tool_call" | "tool_call_update"} as call:
                self._is_speaking &= call["sessionUpdate"] != "tool_call"
                self._listener.is_doing(self._known(call).get("title", ""))
            case {"sessionUpdate": "plan", "entries": entries}:
                self._listener.has_checklist([(each["content"], each["status"]) for each in entries])
            case {"sessionUpdate": "current_mode_update", "currentModeId": mode}:
                self._listener.is_planning(mode == PLAN_MODE)

    def _known(self, call: Json) -> Json:
        """An update names only what has changed."""
        self._calls[call["toolCallId"]] = self._calls.get(call["toolCallId"], {}) | call
        return self._calls[call["toolCallId"]]

    async def request_permission(
        self, session_id: str, tool_call: BaseModel, options: list[BaseModel], **_: Any
    ) -> schema.RequestPermissionResponse:
        offered = [*map(_plain, options)]
        approval = requests.approval(self._known(_plain(tool_call)), offered, self._turn.folder)
        answered = await self._ask([approval.question()])
        answer = next(iter(answered.answers.values())) if answered else None
        # Allow is for once. Where the agent offers no such choice, it must not become one that is for ever.
        wanted = "allow_once" if answer and approval.is_allowed_by(answer) else "reject_once"
        chosen = next((each["optionId"] for each in offered if each["kind"] == wanted), None)
        if answer and (grant := approval.grant_in(answer)):
            chosen = grant.value
        if answer and answer["text"] and wanted == "reject_once":
            self._reasons.append(prompts.denial(answer))
        if approval.action["kind"] == "plan" and wanted == "allow_once":
            self._listener.is_planning(False)
        outcome = {"outcome": "selected", "optionId": chosen} if chosen else {"outcome": "cancelled"}
        return schema.RequestPermissionResponse.model_validate({"outcome": outcome})

    async def create_elicitation(self, message: str, mode: BaseModel, **_: Any) -> BaseModel:
        fields = _plain(mode).get("requestedSchema", {}).get("properties")
        asked = requests.choices(message, fields or {})
        answered = await self._ask([each.question() for each in asked]) if asked else None
        if answered is None or answered.denial_in_place:
            return schema.DeclineElicitationResponse(action="decline")
        content: Json = {}
        for choice, (name, field) in zip(asked, fields.items(), strict=True):
            if said := choice.key in answered.answers and choice.said_in(answered.answers[choice.key]):
                try:
                    content[name] = requests.filled_in(field, said)
                except ValueError:
                    self._reasons.append(f'To "{choice.prompt}" your person said: {" ".join(said)}')
        return schema.AcceptElicitationResponse(action="accept", content=content)

    async def _ask(self, questions: list[Json]) -> Answered | None:
        withdrawn: list[str] = []
        try:
            return await asyncio.to_thread(self._listener.ask, questions, lambda: next(iter(withdrawn), None))
        finally:
            withdrawn.append(f"{NAME} no longer waits for it.")


DRIVER = Driver(NAME, [], lambda process, turn, listener: asyncio.run(_Conversation(process, turn, listener).run()))
