"""The Agent Client Protocol's tool calls, permission requests and forms, as steps, approvals and questions."""

from difflib import unified_diff
from pathlib import Path

from threadbox.common import limits, text
from threadbox_cli.asking.prompts import ActionKind, Approval, Choice, Grant, action, only_to_deny
from threadbox_cli.clients.acp import dialects
from threadbox_cli.clients.driver import Step, StepKind, StepStatus
from threadbox_cli.machine.notes import Json

_KINDS: dict[str, ActionKind] = {"execute": "command", "edit": "edit", "fetch": "fetch"}
_STEP_KINDS: dict[str, StepKind] = {"execute": "command", "edit": "edit", "read": "read"}
_STATUSES: dict[str, StepStatus] = {"completed": "done", "failed": "failed"}
UNREADABLE_PLAN = only_to_deny(
    "The agent wants to go ahead with a plan whose file cannot be read, so it cannot be allowed."
)
_YES_OR_NO = {"Yes": True, "No": False}


def step(call: Json, folder: Path) -> Step:
    """`call` is all that the agent has said of its tool call."""
    kind: StepKind = _STEP_KINDS.get(call.get("kind", ""), "tool")
    status: StepStatus = _STATUSES.get(call.get("status", ""), "running")
    paths = [text.path_from(str(folder), each["path"]) for each in call.get("locations") or []]
    title = ", ".join(paths) if paths and kind in ("edit", "read") else call.get("title") or "A tool"
    # Until it runs, its content only describes it. What any other tool returns is often a whole file.
    has_output = status == "failed" or (kind == "command" and call.get("status", "pending") != "pending")
    code = _exit_code(call.get("rawOutput"))
    output = _said(call) if has_output else None
    return Step(call["toolCallId"], kind, title, "failed" if code else status, output, exit_code=code)


def _exit_code(output: object) -> int | None:
    """The protocol has no field for it."""
    match output:
        case {"metadata": {"exit": code}} | {"exit_code": code} | {"exitCode": code} if isinstance(code, int):
            return code
    return None


def _said(call: Json) -> str:
    content = call.get("content") or []
    return "\n\n".join(each["content"].get("text", "") for each in content if each["type"] == "content").strip()


def approval(call: Json, options: list[Json], folder: Path) -> Approval | None:
    """Whatever of the call could matter is shown. None for a plan that cannot be."""
    if plan_file := dialects.plan_file_of(call):
        if not (written := dialects.plan_in(plan_file)):
            return None
        call = {
            "kind": "switch_mode",
            "name": "plan",
            "title": "Go ahead with this plan?",
            "rawInput": {"plan": written},
        }
    given = call.get("rawInput")
    arguments: Json = dict(given) if isinstance(given, dict) else {} if given is None else {"input": given}
    content, said = call.get("content") or [], _said(call)
    kind = _KINDS.get(call.get("kind", ""), "other")
    if edits := [each for each in content if each["type"] == "diff"]:
        kind, arguments = "edit", arguments | {"diff": "\n".join(_diff(each, folder) for each in edits)}
    if call.get("kind") == "switch_mode" and (plan := arguments.get("plan") or said):
        kind, arguments = "plan", arguments | {"plan": plan}
    elif said:
        arguments["details"] = said
    title = call.get("title") or "Use a tool"
    paths = [text.path_from(str(folder), each["path"]) for each in call.get("locations") or []]
    if kind != "plan":
        shown = str(arguments)
        # A prompt is cut to one short line, and a title can be all that names the command.
        is_needed = not given and (not edits or title != text.preview(title))
        arguments |= {"request": title} if is_needed and "request" not in arguments else {}
        arguments |= {"paths": paths} if any(each not in shown for each in paths) and "paths" not in arguments else {}
    tool = text.cut(text.one_line(call.get("name") or call.get("kind") or "tool"), limits.NAME)
    grants = [
        Grant(each["name"], "The agent remembers this choice, and does not say how far it reaches.", each["optionId"])
        for each in options
        if each["kind"] == "allow_always"
    ]
    return Approval(title, action(kind, tool, arguments, str(folder)), tuple(grants))


def _diff(edit: Json, folder: Path) -> str:
    old, path = edit.get("oldText"), text.path_from(str(folder), edit["path"])
    lines: list[list[str]] = [each.removesuffix("\n").split("\n") if each else [] for each in (old, edit["newText"])]
    before = "/dev/null" if old is None else path
    return "\n".join(unified_diff(lines[0], lines[1], before, path, lineterm="")) or f"--- {before}\n+++ {path}"


def choices(message: str, fields: Json, required: list[str]) -> list[Choice]:
    return [
        Choice(
            f"q{number}",
            (" ".join(dict.fromkeys(filter(None, [message, field.get("title"), field.get("description")]))) or name)
            + " (optional)" * (name not in required and len(fields) > 1),
            [{"label": label} for label in _values(field)],
            field["type"] == "array",
        )
        for number, (name, field) in enumerate(fields.items(), start=1)
    ]


def filled_in(field: Json, said: list[str]) -> object:
    """Raises ValueError if that is not what the field takes."""
    values = [_values(field).get(each, each) for each in said]
    if field["type"] == "boolean" and not isinstance(values[0], bool):
        raise ValueError
    if number := {"integer": int, "number": float}.get(field["type"]):
        return number(said[0])
    return values if field["type"] == "array" else values[0] if len(values) == 1 else ". ".join(said)


def _values(field: Json) -> Json:
    """By label."""
    listed = field.get("items") or field
    titled = {each["title"]: each["const"] for each in listed.get("oneOf") or listed.get("anyOf") or []}
    return _YES_OR_NO if field["type"] == "boolean" else titled or {each: each for each in listed.get("enum") or []}
