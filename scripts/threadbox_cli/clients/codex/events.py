"""What the app server's notifications say of Codex's steps, its checklist and what it has used."""

from collections.abc import Iterator

from threadbox.common.text import path_from
from threadbox_cli.clients.driver import (
    Checklist,
    ContextFill,
    Doing,
    Event,
    Heard,
    Limits,
    Step,
    StepStatus,
    Used,
    usage_limit,
)
from threadbox_cli.machine.notes import Json

_STATUSES: dict[str, StepStatus] = {
    "inProgress": "running",
    "failed": "failed",
    "declined": "denied",
}
_NO_STEPS = ("userMessage", "hookPrompt", "agentMessage", "functionCallOutput", "plan", "reasoning")


class Events:
    def __init__(self, thread_id: str, folder: str) -> None:
        self._thread_id, self._folder = thread_id, folder
        self._totals: dict[str, Json] = {}
        self.resets_at: float | None = None
        """Of the limits that are used up."""

    def of(self, method: str, params: Json, *, is_replayed: bool) -> Iterator[Event]:
        is_the_main_agent = params.get("threadId") == self._thread_id
        match method, params.get("item"):
            case "turn/plan/updated", _ if is_the_main_agent:
                yield Checklist([(each["step"], each["status"].replace("inP", "in_p")) for each in params["plan"]])
            case "error", _ if params["willRetry"]:
                yield Doing(f"Waiting to try its model again ({params['error']['message']})")
            case "thread/tokenUsage/updated", _:
                total, last = params["tokenUsage"]["total"], params["tokenUsage"]["last"]
                # A total includes what earlier processes used.
                before = self._totals.get(params["threadId"]) or {name: total[name] - last[name] for name in last}
                self._totals[params["threadId"]] = total
                if not is_replayed:
                    yield Used(*(max(0, total[name] - before[name]) for name in ("inputTokens", "outputTokens")))
                if is_the_main_agent:
                    yield ContextFill(last["totalTokens"], params["tokenUsage"]["modelContextWindow"])
            case "account/rateLimits/updated", _:
                windows = [each for name in ("primary", "secondary") if (each := params["rateLimits"].get(name))]
                used_up = (each["resetsAt"] for each in windows if each["usedPercent"] >= 100 and each["resetsAt"])
                self.resets_at = max(used_up, default=None)
                if windows:
                    yield Limits(
                        [usage_limit(_length(each), each["usedPercent"], each["resetsAt"]) for each in windows]
                    )
            case "item/commandExecution/outputDelta", _:
                yield Step(params["itemId"], more_output=params["delta"])
            case "item/completed", {"type": "userMessage", "clientId": str(post_id)}:
                yield Heard(post_id)
            case "item/completed", {"type": "agentMessage", "id": key, "text": words} if is_the_main_agent:
                yield Step(key, "words", words, "done")
            case "item/started" | "item/completed", {"type": kind} if kind not in _NO_STEPS:
                usual: StepStatus = "running" if method == "item/started" else "done"
                yield self._step(params["item"])._replace(status=_STATUSES.get(params["item"].get("status"), usual))

    def _step(self, item: Json) -> Step:
        key = item["id"]
        match item:
            case {"type": "commandExecution", "command": command}:
                return Step(key, "command", command, output=item["aggregatedOutput"], exit_code=item["exitCode"])
            case {"type": "fileChange", "changes": changes}:
                return Step(key, "edit", ", ".join(path_from(self._folder, each["path"]) for each in changes))
            case {"type": "imageView", "path": path}:
                return Step(key, "read", path_from(self._folder, path))
            case {"type": "contextCompaction"}:
                return Step(key, "tool", "Compacted the conversation")
        title = " ".join(str(item[name]) for name in ("server", "tool", "query") if item.get(name))
        return Step(key, "tool", title or item["type"], output=(item.get("error") or {}).get("message"))


def _length(window: Json) -> str:
    hours = (window.get("windowDurationMins") or 0) // 60
    return f"{hours // 24} days" if hours > 47 else f"{hours} hours" if hours > 1 else "Current window"
