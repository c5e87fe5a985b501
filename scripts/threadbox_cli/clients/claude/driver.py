"""Driving Claude Code over the stream of JSON that its own SDKs use."""

import json
import threading
from base64 import b64encode

from threadbox_cli.clients.claude import requests
from threadbox_cli.clients.driver import (
    DISMISSED,
    CannotContinue,
    Driver,
    Failure,
    Listener,
    Turn,
    at_its_limit,
    not_logged_in,
)
from threadbox_cli.machine.json_program import ClientProcess
from threadbox_cli.terminal.connection import Json

NAME = "Claude Code"
_STREAMING = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
_SUBJECTS = ("description", "command", "file_path", "pattern", "url", "query", "subject")


def _arguments(turn: Turn) -> list[str]:
    words = ["--print", *_STREAMING, "--permission-prompt-tool", "stdio", f"--add-dir={turn.files_folder}"]
    words += [f"--resume={turn.conversation_id}"] if turn.conversation_id else []
    return words + ["--permission-mode=plan"] * turn.planning


class _Conversation:
    def __init__(self, process: ClientProcess, turn: Turn, listener: Listener) -> None:
        self._process, self._turn, self._listener = process, turn, listener
        self._has_begun = self._tells_its_state = False
        self._results: list[str] = []
        self._error, self._narration = "", ""
        self._withdrawn: set[str] = set()
        self._steps: dict[str, tuple[str, str]] = {}

    def run(self) -> str | None:
        interrupt = {"type": "control_request", "request_id": "stop", "request": {"subtype": "interrupt"}}
        self._process.interrupt = lambda: self._send(interrupt)
        pictures = [
            {"type": "base64", "media_type": each.image_type, "data": b64encode(each.path.read_bytes()).decode()}
            for each in self._turn.attached
            if each.image_type
        ]
        content = [
            *({"type": "image", "source": each} for each in pictures),
            {"type": "text", "text": self._turn.words},
        ]
        # Marked as composed, or an @path in somebody's quoted words would read that file.
        self._send({"type": "user", "client_composed": True, "message": {"role": "user", "content": content}})
        for message in map(json.loads, self._process):
            if self._ends_the_turn(message):
                return "\n\n".join(self._results)
        return None

    def _ends_the_turn(self, message: Json) -> bool:
        match message:
            case {"subtype": "init", "session_id": conversation_id}:
                self._has_begun = True
                self._listener.began(conversation_id)
            case {"subtype": "session_state_changed", "state": state}:
                # A subagent in the background goes on after a result, and leads to another.
                self._tells_its_state = True
                return state == "idle" and bool(self._results)
            case {"subtype": "api_retry"}:
                self._listener.is_doing(f"Waiting to try its model again ({message.get('error')})")
            case {"type": "assistant", "message": {"content": blocks}}:
                self._error = message.get("error") or ""
                for block in blocks:
                    self._note(block, is_a_subagents=bool(message.get("parent_tool_use_id")))
            case {"type": "user", "tool_use_result": {"task": {"id": task_id, "subject": subject}}}:
                self._steps.setdefault(task_id, (subject, "pending"))
                self._listener.has_checklist(list(self._steps.values()))
            case {"type": "control_request", "request_id": request_id, "request": request}:
                context, self._narration = self._narration, ""
                threading.Thread(target=self._answer, args=(request_id, request, context), daemon=True).start()
            case {"type": "control_cancel_request", "request_id": request_id}:
                self._withdrawn.add(request_id)
            case {"type": "result", "is_error": True}:
                raise self._failure(message.get("result") or " ".join(message.get("errors") or [message["subtype"]]))
            case {"type": "result"}:
                self._results.append(message.get("result") or "")
                return not self._tells_its_state
        return False

    def _note(self, block: Json, *, is_a_subagents: bool) -> None:
        match block:
            case {"type": "text", "text": words} if not is_a_subagents:
                self._narration = words
                self._listener.is_doing(words)
            case {"name": "TodoWrite", "input": {"todos": list(todos)}} if not is_a_subagents:
                self._listener.has_checklist([(each.get("content", ""), each.get("status", "")) for each in todos])
            case {"name": "TaskUpdate", "input": {"taskId": str(task_id), "status": status}} if task_id in self._steps:
                self._steps[task_id] = (self._steps[task_id][0], status)
                self._listener.has_checklist([each for each in self._steps.values() if each[1] != "deleted"])
            case {"type": "tool_use", "name": tool, "input": dict(given)}:
                subject = next((given[name] for name in _SUBJECTS if given.get(name)), None)
                self._listener.is_doing(f"{tool}: {subject}" if subject else tool)

    def _failure(self, said: str) -> Exception:
        if self._turn.conversation_id and not self._has_begun:
            return CannotContinue()
        if self._error == "authentication_failed":
            return not_logged_in(NAME, "Run `claude` there, and then `/login`.")
        if self._error in ("rate_limit", "billing_error"):
            return at_its_limit(NAME, said)
        return Failure(f"{NAME} stopped with an error: {said}")

    def _answer(self, request_id: str, request: Json, context: str) -> None:
        response: Json = {"subtype": "error", "error": "The Threadbox worker cannot answer this request."}
        try:
            if request["subtype"] == "can_use_tool":
                response = {"subtype": "success", "response": self._decide(request_id, request, context)}
        finally:
            self._send({"type": "control_response", "response": response | {"request_id": request_id}})

    def _decide(self, request_id: str, request: Json, context: str) -> Json:
        event = request | {"tool_input": request["input"], "cwd": str(self._turn.folder), "in_a_round": True}
        answered = self._listener.ask(
            requests.questions(event),
            lambda: f"{NAME} no longer waits for it." if request_id in self._withdrawn else None,
            context if event["tool_name"] in requests.NEED_THEIR_INPUT_BACK else "",
        )
        decision = requests.decision(event, answered) if answered else requests.deny(DISMISSED)
        if decision["behavior"] == "deny":
            return decision
        if event["tool_name"] == "ExitPlanMode":
            self._listener.is_planning(False)
        return {"updatedInput": request["input"]} | decision

    def _send(self, message: Json) -> None:
        self._process.send(json.dumps(message))


DRIVER = Driver(
    NAME,
    ["claude"],
    lambda process, turn, listener: _Conversation(process, turn, listener).run(),
    _arguments,
    resume=["claude", "--resume"],
    environment={"CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS": "1", "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"},
)
