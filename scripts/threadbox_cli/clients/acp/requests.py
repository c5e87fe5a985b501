"""The Agent Client Protocol's permission requests and forms, as approvals and questions."""

from difflib import unified_diff
from pathlib import Path

from threadbox.common import limits, text
from threadbox_cli.asking.prompts import ActionKind, Approval, Choice, Grant, action
from threadbox_cli.machine.notes import Json

_KINDS: dict[str, ActionKind] = {"execute": "command", "edit": "edit", "fetch": "fetch"}
_YES_OR_NO = {"Yes": True, "No": False}


def approval(call: Json, options: list[Json], folder: Path) -> Approval:
    """`call` is all that the agent has said of its tool call. Whatever of it could matter is shown."""
    given = call.get("rawInput")
    arguments: Json = dict(given) if isinstance(given, dict) else {} if given is None else {"input": given}
    content = call.get("content") or []
    said = "\n\n".join(each["content"].get("text", "") for each in content if each["type"] == "content").strip()
    kind = _KINDS.get(call.get("kind", ""), "other")
    if edits := [each for each in content if each["type"] == "diff"]:
        kind, arguments = "edit", arguments | {"diff": "\n".join(map(_diff, edits))}
    if call.get("kind") == "switch_mode" and (plan := arguments.get("plan") or said):
        kind, arguments = "plan", arguments | {"plan": plan}
    elif said:
        arguments["details"] = said
    title = call.get("title") or "Use a tool"
    paths = [each["path"] for each in call.get("locations") or []]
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


def _diff(edit: Json) -> str:
    old, path = edit.get("oldText"), edit["path"]
    lines: list[list[str]] = [each.removesuffix("\n").split("\n") if each else [] for each in (old, edit["newText"])]
    before = "/dev/null" if old is None else path
    return "\n".join(unified_diff(lines[0], lines[1], before, path, lineterm="")) or f"--- {before}\n+++ {path}"


def choices(message: str, fields: Json) -> list[Choice]:
    return [
        Choice(
            f"q{number}",
            " ".join(dict.fromkeys(filter(None, [message, field.get("title"), field.get("description")]))) or name,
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
