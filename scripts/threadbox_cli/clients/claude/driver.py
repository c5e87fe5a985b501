"""Driving Claude Code over the stream of JSON that its own SDKs use."""

import os
import secrets
import uuid
from collections.abc import Callable
from pathlib import Path

import anyio
from anyio.abc import TaskGroup

from threadbox_cli.clients.claude import denials, menu, requests
from threadbox_cli.clients.claude.events import Events
from threadbox_cli.clients.claude.process import CLIENT
from threadbox_cli.clients.driver import (
    DISMISSED,
    PLAN,
    Ask,
    AtItsLimit,
    Began,
    CannotContinue,
    Driver,
    Failure,
    Heard,
    InUse,
    Listener,
    Message,
    NoRound,
    NotLoggedIn,
    Offers,
    Opening,
    TurnBegan,
    Wanted,
)
from threadbox_cli.clients.transcript import Transcript
from threadbox_cli.machine.bounded_words import BoundedWords
from threadbox_cli.machine.json_program import Exited, JsonProgram
from threadbox_cli.machine.notes import Json
from threadbox_cli.server import api

NAME = "Claude Code"
_STREAMING = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
_PLAN_WOULD_NOT_ASK = (
    f"{NAME} was stopped, since it was started with leave to do anything and would then not ask in plan mode."
    " Retry starts it without."
)


def _arguments(opening: Opening) -> list[str]:
    words = ["--print", *_STREAMING, "--permission-prompt-tool", "stdio", f"--add-dir={opening.files_folder}"]
    words += [f"--disallowedTools={rule}" for rule in denials.rules(opening.private)]
    words += [f"--resume={opening.conversation_id}"] if opening.conversation_id else []
    words += ["--fork-session", f"--resume-session-at={_last_before(opening)}"] if opening.rewind_before else []
    # Only then, since with this flag even plan mode asks for nothing.
    return words + ["--allow-dangerously-skip-permissions"] * (opening.mode == menu.BYPASS)


def _last_before(opening: Opening) -> str:
    """The id of the message that the turn to be rewound followed."""
    entries = Transcript.whole(_transcript_of(opening.conversation_id))
    links = {each.get("uuid"): (each.get("parentUuid"), each.get("type")) for each in entries}
    parent = links.get(opening.rewind_before, (None, None))[0]
    while parent and parent in links:
        if links[parent][1] in ("user", "assistant"):
            return str(parent)
        parent = links.pop(parent)[0]
    raise CannotContinue


async def _open(program: JsonProgram, opening: Opening, listener: Listener, tasks: TaskGroup) -> "_Conversation":
    conversation = _Conversation(program, opening, listener, tasks)
    tasks.start_soon(conversation.listen)
    await conversation.greet()
    return conversation


def _transcript_of(conversation_id: str | None) -> Path | None:
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()
    return next(home.glob(f"projects/*/{conversation_id}.jsonl"), None) if conversation_id else None


class _Conversation:
    def __init__(self, program: JsonProgram, opening: Opening, listener: Listener, tasks: TaskGroup) -> None:
        self._program, self._opening, self._listener, self._tasks = program, opening, listener, tasks
        self._id: str | None = None
        self._transcript, self._said = Transcript(_transcript_of(opening.conversation_id)), set[str]()
        self._changed = anyio.Event()
        self._is_in_a_turn = self._is_busy = self._has_exited = False
        self._results: list[str] = []
        self._failure: Exception | None = None
        self._error, self._narration = "", ""
        self._asking: dict[str, anyio.CancelScope] = {}
        self._events, self._resets_at = Events(str(opening.folder)), None
        self._responses: dict[str, Json | None] = {}
        self._steering: dict[str, str] = {}
        """The posts that it has been sent in this turn and has not finished with, by their messages' ids."""
        self.menu: api.Menu = {}
        self._chosen, self._mode, self._is_choosing = Wanted(), "", False

    async def greet(self) -> None:
        greeting = await self._ask(subtype="initialize")
        self.menu = menu.read(greeting, (await self._ask(subtype="get_settings"))["applied"])
        self._mode = greeting["current_permission_mode"]
        self._listener.tell(Offers(self.menu))

    async def choose(self, wanted: Wanted) -> None:
        usual, before, self._is_choosing = self.menu["usual"], self._chosen, True
        try:
            if wanted.planning and self._opening.mode == menu.BYPASS:
                await self._ask(subtype="set_permission_mode", mode="default")
                self._mode, self._chosen = "default", before._replace(mode="default")
                raise Failure(_PLAN_WOULD_NOT_ASK)
            if wanted.model != before.model:
                await self._ask(subtype="set_model", model=wanted.model or usual["model"])
            if wanted.effort != before.effort:
                await self._ask(subtype="apply_flag_settings", settings={"effortLevel": wanted.effort})
            self._chosen, mode = wanted._replace(mode=before.mode), wanted.mode or usual["mode"]
            # An allowed plan takes it back to the mode that it had before.
            is_planning_already = wanted.planning and self._mode == PLAN and wanted.mode == before.mode
            for each in [] if is_planning_already else [mode, PLAN] if wanted.planning else [mode]:
                if each != self._mode:
                    self._mode = (await self._ask(subtype="set_permission_mode", mode=each))["mode"]
            self._chosen = wanted
        finally:
            self._is_choosing = False
        self._tell_what_is_in_use()

    def _tell_what_is_in_use(self) -> None:
        usual, chosen = self.menu["usual"], self._chosen
        self._listener.tell(InUse(chosen.model or usual["model"], chosen.effort or usual["effort"], self._mode))

    async def turn(self, message: Message) -> BoundedWords:
        await self._until(lambda: not self._is_busy)
        self._is_in_a_turn, self._results, self._failure, self._resets_at = True, [], None, None
        try:
            self._listener.tell(TurnBegan(turn_id := str(uuid.uuid4())))
            await self._say(turn_id, message)
            # A subagent in the background goes on after a result, and leads to another. So does a late message.
            await self._until(lambda: not self._steering and (self._failure or (self._results and not self._is_busy)))
        finally:
            self._is_in_a_turn = False
        if self._failure:
            raise self._failure
        return BoundedWords("\n\n".join(self._results))

    async def steer(self, message: Message) -> None:
        if self._is_in_a_turn and not self._failure and message.post_id:
            self._steering[message_id := str(uuid.uuid4())] = message.post_id
            await self._say(message_id, message)

    async def _say(self, message_id: str, message: Message) -> None:
        # Marked as composed, or an @path in somebody's quoted words would read that file. That also turns commands off.
        said, is_composed = {"role": "user", "content": _content(message)}, message.command is None
        await self._program.send({"type": "user", "uuid": message_id, "client_composed": is_composed, "message": said})

    async def _until(self, is_so: Callable[[], object]) -> None:
        while not is_so():
            if self._has_exited:
                raise self._failure or Exited()
            await self._changed.wait()

    async def interrupt(self) -> None:
        # It would take them up next.
        for message_id in list(self._steering):
            await self._control(subtype="cancel_async_message", message_uuid=message_id)
        await self._control(subtype="interrupt")

    def went_on_elsewhere(self) -> bool:
        self._transcript.path = self._transcript.path or _transcript_of(self._id)
        answers = (each for each in self._transcript.new_entries() if each.get("type") == "assistant")
        return any(each.get("uuid") not in self._said for each in answers)

    async def listen(self) -> None:
        while not self._has_exited:
            if (message := await self._program.receive()) is None:
                self._has_exited = True
            else:
                await self._handle(message)
            self._changed.set()
            self._changed = anyio.Event()

    async def _handle(self, message: Json) -> None:
        for event in self._events.of(message):
            self._listener.tell(event)
        match message:
            case {"subtype": "init", "session_id": conversation_id} if conversation_id != self._id:
                self._id = conversation_id
                self._listener.tell(Began(conversation_id))
            case {"subtype": "status", "permissionMode": str(mode)} if not self._is_choosing and mode != self._mode:
                self._mode = mode
                self._tell_what_is_in_use()
                if mode == PLAN and self._opening.mode == menu.BYPASS != self._chosen.mode:
                    self._failure = Failure(_PLAN_WOULD_NOT_ASK)
                    await self.interrupt()
            case {"subtype": "session_state_changed", "state": state}:
                was_busy, self._is_busy = self._is_busy, state != "idle"
                if self._is_busy and not (was_busy or self._is_in_a_turn):
                    # A command in the background has ended and woken it. No round would show what it did now.
                    await self.interrupt()
            case {"type": "command_lifecycle", "command_uuid": message_id, "state": state} if (
                message_id in self._steering
            ):
                if state == "started":
                    self._listener.tell(Heard(self._steering[message_id]))
                elif state != "queued":
                    del self._steering[message_id]
            case {"type": "rate_limit_event", "rate_limit_info": {"status": "rejected", "resetsAt": resets_at}}:
                self._resets_at = resets_at
            case {"type": "assistant", "message": {"content": blocks}}:
                self._error = message.get("error") or ""
                self._said.add(message.get("uuid", ""))
                if not message.get("parent_tool_use_id"):
                    self._narration = next((each["text"] for each in blocks if each["type"] == "text"), self._narration)
            case {"type": "control_response", "response": {"request_id": request_id}} if request_id in self._responses:
                self._responses[request_id] = message["response"]
            case {"type": "control_request", "request_id": request_id, "request": request}:
                context, self._narration = self._narration, ""
                self._asking[request_id] = scope = anyio.CancelScope()
                self._tasks.start_soon(self._answer, request_id, request, context, scope)
            case {"type": "control_cancel_request", "request_id": request_id} if request_id in self._asking:
                self._asking[request_id].cancel()
            case {"type": "result", "is_error": True}:
                said = message.get("result") or " ".join(message.get("errors") or [message["subtype"]])
                self._failure = self._failure or self._failure_for(said)
            case {"type": "result"}:
                self._results.append(message.get("result") or "")

    def _failure_for(self, said: str) -> Exception:
        if self._opening.conversation_id and not self._id:
            return CannotContinue()
        if self._error == "authentication_failed":
            return NotLoggedIn(NAME, "Run `claude` there, and then `/login`.")
        if self._error in ("rate_limit", "billing_error"):
            return AtItsLimit(NAME, said, self._resets_at)
        return Failure(f"{NAME} stopped with an error: {said}")

    async def _answer(self, request_id: str, request: Json, context: str, scope: anyio.CancelScope) -> None:
        async def respond(**response: object) -> None:
            await self._program.send({"type": "control_response", "response": response | {"request_id": request_id}})

        try:
            if request["subtype"] != "can_use_tool":
                raise NoRound
            event = request | {"tool_input": request["input"], "cwd": str(self._opening.folder), "in_a_round": True}
            context = context if event["tool_name"] in requests.NEED_THEIR_INPUT_BACK else ""
            ask = Ask(requests.questions(event), context, request.get("tool_use_id"))
            with scope:
                async with self._listener.asking(ask) as answered:
                    decision = requests.decision(event, answered) if answered else requests.deny(DISMISSED)
                    if decision["behavior"] == "allow":
                        decision = {"updatedInput": request["input"]} | decision
                    await respond(subtype="success", response=decision)
        except NoRound:
            await respond(subtype="error", error="The Threadbox worker cannot answer this request.")
        finally:
            del self._asking[request_id]

    async def _control(self, **request: object) -> str:
        request_id = secrets.token_hex(8)
        await self._program.send({"type": "control_request", "request_id": request_id, "request": request})
        return request_id

    async def _ask(self, **request: object) -> Json:
        self._responses[request_id := await self._control(**request)] = None
        await self._until(lambda: self._responses[request_id])
        if (response := self._responses.pop(request_id) or {})["subtype"] == "error":
            raise Failure(f"{NAME} refused: {response['error']}")
        return dict(response.get("response") or {})


def _content(message: Message) -> list[Json]:
    pictures = [
        {"type": "base64", "media_type": each.media_type, "data": each.base64} for _, each in message.attached if each
    ]
    return [*({"type": "image", "source": each} for each in pictures), {"type": "text", "text": message.as_typed}]


DRIVER = Driver(
    NAME,
    ["claude"],
    _open,
    _arguments,
    resume=["claude", "--resume"],
    environment={"CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS": "1", "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"},
    start_only_modes=frozenset({menu.BYPASS}),
    package="@anthropic-ai/claude-code",
    terminal_name=CLIENT,
)
