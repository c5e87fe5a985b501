"""What Claude Code's messages say of its steps, its checklist and what it has used."""

import re
from collections.abc import Iterator

from threadbox.common.text import path_from
from threadbox_cli.clients.driver import (
    Checklist,
    ContextFill,
    CostSoFar,
    Doing,
    Event,
    Limits,
    Step,
    StepKind,
    Used,
    usage_limit,
)
from threadbox_cli.machine.notes import Json
from threadbox_cli.server import api

_KINDS: dict[str, StepKind] = {
    "Bash": "command",
    "PowerShell": "command",
    "Edit": "edit",
    "Write": "edit",
    "NotebookEdit": "edit",
    "Read": "read",
}
_SUBJECTS = ("command", "file_path", "notebook_path", "pattern", "url", "query", "skill", "subject", "description")
_WINDOWS = {"five_hour": "5 hours", "seven_day": "7 days"}
_EXIT = re.compile(r"Exit code (\d{1,9})\n?")


class Events:
    def __init__(self, folder: str) -> None:
        self._folder, self._commands = folder, set[str]()
        self._tasks: dict[str, tuple[str, str]] = {}
        self._context_tokens, self._model = 0, ""

    def of(self, message: Json) -> Iterator[Event]:
        is_the_main_agents = not message.get("parent_tool_use_id")
        match message:
            case {"subtype": "api_retry"}:
                yield Doing(f"Waiting to try its model again ({message.get('error')})")
            case {"subtype": "compact_boundary", "compact_metadata": {"post_tokens": int(tokens)}}:
                self._context_tokens = tokens
                yield Step(message["uuid"], "tool", "Compacted the conversation", "done")
            case {"type": "rate_limit_event", "rate_limit_info": {"unifiedWindows": dict(windows)}}:
                yield Limits([_limit(name, each) for name, each in windows.items()])
            case {"type": "assistant", "message": {"content": blocks} as said} if not message.get("error"):
                if is_the_main_agents and (tokens := sum(_tokens(said.get("usage") or {}))):
                    self._context_tokens, self._model = tokens, said["model"]
                for block in blocks:
                    yield from self._of_a_block(block, message["uuid"], is_the_main_agents=is_the_main_agents)
            case {"type": "user", "message": {"content": list(blocks)}}:
                yield from (self._ended(each, message) for each in blocks if each.get("type") == "tool_result")
                match message.get("tool_use_result"):
                    case {"task": {"id": task_id, "subject": subject}}:
                        self._tasks.setdefault(task_id, (subject, "pending"))
                        yield self._checklist()
            case {"type": "result", "usage": usage, "total_cost_usd": cost}:
                yield from (_tokens(usage), CostSoFar(cost))
                if self._context_tokens:
                    sizes = {name: each.get("contextWindow") for name, each in message.get("modelUsage", {}).items()}
                    size = next((each for name, each in sizes.items() if name.startswith(self._model)), None)
                    yield ContextFill(self._context_tokens, size)

    def _of_a_block(self, block: Json, key: str, *, is_the_main_agents: bool) -> Iterator[Event]:
        match block:
            case {"type": "text", "text": words} if is_the_main_agents:
                yield Step(key, "words", words, "done")
            case {"name": "TodoWrite", "input": {"todos": list(todos)}} if is_the_main_agents:
                yield Checklist([(each.get("content", ""), each.get("status", "")) for each in todos])
            case {"name": "TaskUpdate", "input": {"taskId": str(task_id), "status": status}} if task_id in self._tasks:
                self._tasks[task_id] = (self._tasks[task_id][0], status)
                yield self._checklist()
            case {"type": "tool_use", "id": call_id, "name": tool, "input": dict(given)}:
                subject = next((str(given[name]) for name in _SUBJECTS if given.get(name)), "")
                if (kind := _KINDS.get(tool)) == "command":
                    self._commands.add(call_id)
                elif kind:
                    subject = path_from(self._folder, subject)
                yield Step(call_id, kind or "tool", subject if kind else f"{tool} {subject}", "running")

    def _ended(self, result: Json, message: Json) -> Step:
        """What any other tool returns is often a whole file, so it is kept only if it is an error."""
        key, content, has_failed = result["tool_use_id"], result.get("content") or "", bool(result.get("is_error"))
        output = content if isinstance(content, str) else "\n".join(each.get("text", "") for each in content)
        if key not in self._commands:
            return Step(key, status="failed" if has_failed else "done", output=output * has_failed)
        self._commands.remove(key)
        if has_failed:
            code = _EXIT.match(output)
            return Step(
                key,
                status="failed",
                output=output[code.end() if code else 0 :],
                exit_code=int(code[1]) if code else None,
            )
        # It calls some other codes a success, as for grep, and has none yet for a command in the background.
        details = message.get("tool_use_result") or {}
        is_known = "stdout" in details and not (
            details.get("backgroundTaskId") or details.get("returnCodeInterpretation")
        )
        return Step(key, status="done", output=output, exit_code=0 if is_known else None)

    def _checklist(self) -> Checklist:
        return Checklist([each for each in self._tasks.values() if each[1] != "deleted"])


def _limit(name: str, window: Json) -> api.UsageLimit:
    label = _WINDOWS.get(name, name.replace("_", " "))
    return usage_limit(label, 100 * (window.get("utilization") or 0), window.get("resetsAt"))


def _tokens(usage: Json) -> Used:
    given = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    return Used(sum(usage.get(each) or 0 for each in given), usage.get("output_tokens") or 0)
