"""Driving any agent that speaks the Agent Client Protocol."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, cast

import acp
import anyio
from acp import schema
from anyio.abc import TaskGroup
from pydantic import BaseModel

from threadbox import __version__
from threadbox_cli.asking import prompts
from threadbox_cli.asking.prompts import Answered, Approval, Choice
from threadbox_cli.clients.acp import requests
from threadbox_cli.clients.driver import (
    Began,
    CannotContinue,
    Checklist,
    Doing,
    Driver,
    Failure,
    Listener,
    Message,
    NoRound,
    NotLoggedIn,
    Opening,
    Planning,
)
from threadbox_cli.machine.bounded_words import BoundedWords
from threadbox_cli.machine.json_program import Exited, JsonProgram
from threadbox_cli.machine.notes import Json

NAME = "The agent"
AUTHENTICATION_REQUIRED = -32000
PLAN_MODE = "plan"
_CUT_SHORT = {
    "max_tokens": "It ran out of tokens.",
    "max_turn_requests": "It reached its limit of requests for one turn.",
    "refusal": "It refused to go on.",
}


class _Transport(NamedTuple):
    program: JsonProgram

    async def send(self, message: Json) -> None:
        await self.program.send(message)

    async def receive(self) -> Json | None:
        while (message := await self.program.receive()) is not None and "jsonrpc" not in message:
            continue
        return message

    async def close(self) -> None:
        """Whoever started the program stops it."""


async def _open(program: JsonProgram, opening: Opening, listener: Listener, tasks: TaskGroup) -> "_Conversation":
    conversation = _Conversation(program, opening, listener)
    await tasks.start(conversation.stay_connected)
    with _in_our_terms():
        await conversation.begin()
    return conversation


@contextmanager
def _in_our_terms() -> Iterator[None]:
    try:
        yield
    except ConnectionError:
        raise Exited from None
    except acp.RequestError as error:
        if error.code == AUTHENTICATION_REQUIRED:
            raise NotLoggedIn(NAME, "Log in with its own command there.") from None
        raise Failure(f"{NAME} stopped with an error: {error} {error.data or ''}".strip()) from None


def _plain(value: BaseModel) -> Json:
    return value.model_dump(mode="json", by_alias=True, exclude_none=True)


class _Conversation:
    """It offers no files and no terminal, so the agent uses its own, under its own rules."""

    def __init__(self, program: JsonProgram, opening: Opening, listener: Listener) -> None:
        self._opening, self._listener = opening, listener
        self._agent = acp.connect_to_agent(cast(acp.Client, self), _Transport(program), use_unstable_protocol=True)
        self._id, self._modes, self._shows_pictures = "", list[str](), False
        self._calls: dict[str, Json] = {}
        self._reasons: list[str] = []
        self._words, self._is_speaking, self._is_in_a_turn = BoundedWords(), False, False

    async def stay_connected(self, *, task_status: anyio.abc.TaskStatus[None]) -> None:
        """The library has tasks of its own, which end only when it is closed."""
        try:
            task_status.started()
            await anyio.sleep_forever()
        finally:
            with anyio.move_on_after(1, shield=True):
                await self._agent.close()

    async def begin(self) -> None:
        forms = schema.ElicitationCapabilities(form=schema.ElicitationFormCapabilities())
        us = schema.Implementation(name="threadbox", version=__version__)
        greeting = await self._agent.initialize(acp.PROTOCOL_VERSION, schema.ClientCapabilities(elicitation=forms), us)
        can = _plain(greeting).get("agentCapabilities", {})
        self._id, opened = await self._start_or_resume(can)
        self._modes = [each["id"] for each in opened.get("modes", {}).get("availableModes", [])]
        self._shows_pictures = can.get("promptCapabilities", {}).get("image", False)
        self._listener.tell(Began(self._id))

    async def _start_or_resume(self, can: Json) -> tuple[str, Json]:
        folder, known = str(self._opening.folder), self._opening.conversation_id
        if known is None:
            made = await self._agent.new_session(cwd=folder, mcp_servers=[])
            return made.session_id, _plain(made)
        resumes = "resume" in can.get("sessionCapabilities", {})
        if not (resumes or can.get("loadSession")):
            raise CannotContinue
        try:
            if resumes:
                return known, _plain(await self._agent.resume_session(session_id=known, cwd=folder, mcp_servers=[]))
            loaded = await self._agent.load_session(session_id=known, cwd=folder, mcp_servers=[])
        except acp.RequestError as error:
            if error.code == AUTHENTICATION_REQUIRED:
                raise
            raise CannotContinue from None
        return known, _plain(loaded) if loaded else {}

    async def turn(self, message: Message) -> BoundedWords:
        if message.planning and PLAN_MODE not in self._modes:
            self._listener.tell(Planning(False))
            raise Failure("This agent has no plan mode. Send the message again without /plan.")
        try:
            with _in_our_terms():
                if message.planning:
                    await self._agent.set_session_mode(session_id=self._id, mode_id=PLAN_MODE)
                self._words, self._calls, self._is_in_a_turn = BoundedWords(), {}, True
                return await self._prompt(self._blocks(message))
        finally:
            self._is_in_a_turn = False

    async def interrupt(self) -> None:
        self._is_in_a_turn = False
        with suppress(ConnectionError):
            await self._agent.cancel(self._id)

    def went_on_elsewhere(self) -> bool:
        """The protocol cannot tell, and no thread offers a command that opens such a conversation."""
        return False

    async def _prompt(self, blocks: list[Any]) -> BoundedWords:
        while True:
            self._reasons, self._is_speaking = [], False
            ending = (await self._agent.prompt(session_id=self._id, prompt=blocks)).stop_reason
            if ending in _CUT_SHORT:
                raise Failure(f"{NAME} stopped early. {_CUT_SHORT[ending]}\n\n{self._words}".strip())
            if not (self._reasons and self._is_in_a_turn):
                return self._words
            # A refused permission has no room for a reason, so that follows as a message.
            blocks = [schema.TextContentBlock(type="text", text="\n\n".join(self._reasons))]

    def _blocks(self, message: Message) -> list[Any]:
        files = [
            schema.ImageContentBlock(type="image", mime_type=image_type, data=b64encode(path.read_bytes()).decode())
            if image_type and self._shows_pictures
            else schema.ResourceContentBlock(type="resource_link", name=path.name, uri=path.as_uri())
            for path, image_type in message.attached
        ]
        return [schema.TextContentBlock(type="text", text=message.words), *files]

    async def session_update(self, session_id: str, update: BaseModel, **_: Any) -> None:
        # Outside of a turn, it is replaying the conversation.
        match _plain(update) if self._is_in_a_turn else {}:
            case {"sessionUpdate": "agent_message_chunk", "content": {"text": words}}:
                self._words, self._is_speaking = self._words if self._is_speaking else BoundedWords(), True
                self._words.add(words)
            case {"sessionUpdate": "tool_call" | "tool_call_update"} as call:
                self._is_speaking &= call["sessionUpdate"] != "tool_call"
                self._listener.tell(Doing(self._known(call).get("title", "")))
            case {"sessionUpdate": "plan", "entries": entries}:
                self._listener.tell(Checklist([(each["content"], each["status"]) for each in entries]))
            case {"sessionUpdate": "current_mode_update", "currentModeId": mode}:
                self._listener.tell(Planning(mode == PLAN_MODE))

    def _known(self, call: Json) -> Json:
        """An update names only what has changed."""
        known = self._calls.pop(call["toolCallId"], {}) | call
        if known.get("status") not in ("completed", "failed"):
            self._calls[call["toolCallId"]] = known
        return known

    async def request_permission(
        self, session_id: str, tool_call: BaseModel, options: list[BaseModel], **_: Any
    ) -> schema.RequestPermissionResponse:
        offered, chosen = [*map(_plain, options)], None
        approval = requests.approval(self._known(_plain(tool_call)), offered, self._opening.folder)
        with suppress(NoRound):
            async with self._listener.asking([approval.question()]) as answered:
                chosen = self._option_for(approval, offered, answered)
        outcome = {"outcome": "selected", "optionId": chosen} if chosen else {"outcome": "cancelled"}
        return schema.RequestPermissionResponse.model_validate({"outcome": outcome})

    def _option_for(self, approval: Approval, offered: list[Json], answered: Answered | None) -> str | None:
        answer = next(iter(answered.answers.values())) if answered else None
        # Allow is for once. Where the agent offers no such choice, it must not become one that is for ever.
        wanted = "allow_once" if answer and approval.is_allowed_by(answer) else "reject_once"
        if answer and answer["text"] and wanted == "reject_once":
            self._reasons.append(prompts.denial(answer))
        if approval.action["kind"] == "plan" and wanted == "allow_once":
            self._listener.tell(Planning(False))
        if answer and (grant := approval.grant_in(answer)):
            return str(grant.value)
        return next((each["optionId"] for each in offered if each["kind"] == wanted), None)

    async def create_elicitation(self, message: str, mode: BaseModel, **_: Any) -> BaseModel:
        fields = _plain(mode).get("requestedSchema", {}).get("properties") or {}
        if asked := requests.choices(message, fields):
            with suppress(NoRound):
                async with self._listener.asking([each.question() for each in asked]) as answered:
                    if answered and not answered.denial_in_place:
                        content = self._filled_in(asked, fields, answered)
                        return schema.AcceptElicitationResponse(action="accept", content=content)
        return schema.DeclineElicitationResponse(action="decline")

    def _filled_in(self, asked: list[Choice], fields: Json, answered: Answered) -> Json:
        content: Json = {}
        for choice, (name, field) in zip(asked, fields.items(), strict=True):
            if said := choice.key in answered.answers and choice.said_in(answered.answers[choice.key]):
                try:
                    content[name] = requests.filled_in(field, said)
                except ValueError:
                    self._reasons.append(f'To "{choice.prompt}" your person said: {" ".join(said)}')
        return content


DRIVER = Driver(NAME, [], _open)
