"""Driving Claude Code over the stream of JSON that its own SDKs use."""

import os
import secrets
import uuid
from base64 import b64encode
from pathlib import Path

import anyio
from anyio.abc import TaskGroup

from threadbox_cli.clients.claude import denials, requests
from threadbox_cli.clients.driver import (
    DISMISSED,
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
    TurnBegan,
    at_its_limit,
)
from threadbox_cli.clients.transcript import Transcript
from threadbox_cli.machine.bounded_words import BoundedWords
from threadbox_cli.machine.json_program import Exited, JsonProgram
from threadbox_cli.machine.notes import Json

NAME = "Claude Code"
_STREAMING = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
_SUBJECTS = ("description", "command", "file_path", "pattern", "url", "query", "subject")


def _arguments(opening: Opening) -> list[str]:
    words = ["--print", *_STREAMING, "--permission-prompt-tool", "stdio", f"--add-dir={opening.files_folder}"]
    words += [f"--disallowedTools={rule}" for rule in denials.rules(opening.private)]
    words += [f"--resume={opening.conversation_id}"] if opening.conversation_id else []
    words += ["--fork-session", f"--resume-session-at={_last_before(opening)}"] if opening.rewind_before else []
    return words + ["--permission-mode=plan"] * opening.planning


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
        self._steps: dict[str, tuple[str, str]] = {}

    async def turn(self, message: Message) -> BoundedWords:
        while self._is_busy and not self._has_exited:
            await self._changed.wait()
        self._is_in_a_turn, self._results, self._failure = True, [], None
        try:
            if message.planning and self._id:
                await self._control(subtype="set_permission_mode", mode="plan")
            # Marked as composed, or an @path in somebody's quoted words would read that file.
            said = {"role": "user", "content": _content(message)}
            self._listener.tell(TurnBegan(turn_id := str(uuid.uuid4())))
            await self._program.send({"type": "user", "uuid": turn_id, "client_composed": True, "message": said})
            # A subagent in the background goes on after a result, and leads to another.
            while not (self._failure or (self._results and not self._is_busy)):
                if self._has_exited:
                    raise Exited
                await self._changed.wait()
        finally:
            self._is_in_a_turn = False
        if self._failure:
            raise self._failure
        return BoundedWords("\n\n".join(self._results))

    async def interrupt(self) -> None:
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
        match message:
            case {"subtype": "init", "session_id": conversation_id} if conversation_id != self._id:
                self._id = conversation_id
                self._listener.tell(Began(conversation_id))
            case {"subtype": "session_state_changed", "state": state}:
                was_busy, self._is_busy = self._is_busy, state != "idle"
                if self._is_busy and not (was_busy or self._is_in_a_turn):
                    # A command in the background has ended and woken it. No round would show what it did now.
                    await self.interrupt()
            case {"subtype": "api_retry"}:
                self._listener.tell(Doing(f"Waiting to try its model again ({message.get('error')})"))
            case {"type": "assistant", "message": {"content": blocks}}:
                self._error = message.get("error") or ""
                self._said.add(message.get("uuid", ""))
                for block in blocks:
                    self._note(block, is_a_subagents=bool(message.get("parent_tool_use_id")))
            case {"type": "user", "tool_use_result": {"task": {"id": task_id, "subject": subject}}}:
                self._steps.setdefault(task_id, (subject, "pending"))
                self._tell_steps()
            case {"type": "control_request", "request_id": request_id, "request": request}:
                context, self._narration = self._narration, ""
                self._asking[request_id] = scope = anyio.CancelScope()
                self._tasks.start_soon(self._answer, request_id, request, context, scope)
            case {"type": "control_cancel_request", "request_id": request_id} if request_id in self._asking:
                self._asking[request_id].cancel()
            case {"type": "result", "is_error": True}:
                said = message.get("result") or " ".join(message.get("errors") or [message["subtype"]])
                self._failure = self._failure_for(said)
            case {"type": "result"}:
                self._results.append(message.get("result") or "")

    def _note(self, block: Json, *, is_a_subagents: bool) -> None:
        tell = self._listener.tell
        match block:
            case {"type": "text", "text": words} if not is_a_subagents:
                self._narration = words
                tell(Doing(words))
            case {"name": "TodoWrite", "input": {"todos": list(todos)}} if not is_a_subagents:
                tell(Checklist([(each.get("content", ""), each.get("status", "")) for each in todos]))
            case {"name": "TaskUpdate", "input": {"taskId": str(task_id), "status": status}} if task_id in self._steps:
                self._steps[task_id] = (self._steps[task_id][0], status)
                self._tell_steps()
            case {"type": "tool_use", "name": tool, "input": dict(given)}:
                subject = next((given[name] for name in _SUBJECTS if given.get(name)), None)
                tell(Doing(f"{tool}: {subject}" if subject else tool))

    def _tell_steps(self) -> None:
        self._listener.tell(Checklist([each for each in self._steps.values() if each[1] != "deleted"]))

    def _failure_for(self, said: str) -> Exception:
        if self._opening.conversation_id and not self._id:
            return CannotContinue()
        if self._error == "authentication_failed":
            return NotLoggedIn(NAME, "Run `claude` there, and then `/login`.")
        if self._error in ("rate_limit", "billing_error"):
            return at_its_limit(NAME, said)
        return Failure(f"{NAME} stopped with an error: {said}")

    async def _answer(self, request_id: str, request: Json, context: str, scope: anyio.CancelScope) -> None:
        async def respond(**response: object) -> None:
            await self._program.send({"type": "control_response", "response": response | {"request_id": request_id}})

        try:
            if request["subtype"] != "can_use_tool":
                raise NoRound
            event = request | {"tool_input": request["input"], "cwd": str(self._opening.folder), "in_a_round": True}
            context = context if event["tool_name"] in requests.NEED_THEIR_INPUT_BACK else ""
            with scope:
                async with self._listener.asking(requests.questions(event), context) as answered:
                    decision = requests.decision(event, answered) if answered else requests.deny(DISMISSED)
                    if decision["behavior"] == "allow":
                        decision = {"updatedInput": request["input"]} | decision
                        if event["tool_name"] == "ExitPlanMode":
                            self._listener.tell(Planning(False))
                    await respond(subtype="success", response=decision)
        except NoRound:
            await respond(subtype="error", error="The Threadbox worker cannot answer this request.")
        finally:
            del self._asking[request_id]

    async def _control(self, **request: str) -> None:
        await self._program.send({"type": "control_request", "request_id": secrets.token_hex(8), "request": request})


def _content(message: Message) -> list[Json]:
    pictures = [
        {"type": "base64", "media_type": each.image_type, "data": b64encode(each.path.read_bytes()).decode()}
        for each in message.attached
        if each.image_type
    ]
    return [*({"type": "image", "source": each} for each in pictures), {"type": "text", "text": message.words}]


DRIVER = Driver(
    NAME,
    ["claude"],
    _open,
    _arguments,
    resume=["claude", "--resume"],
    environment={"CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS": "1", "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"},
)
