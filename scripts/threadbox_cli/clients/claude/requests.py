"""Claude Code's permission requests as approvals and questions."""

from contextlib import suppress
from pathlib import Path

from threadbox_cli.asking import prompts
from threadbox_cli.asking.prompts import Answered, Approval, Choice, Grant
from threadbox_cli.machine.notes import Json
from threadbox_cli.server import api

NEED_THEIR_INPUT_BACK = ("AskUserQuestion", "ExitPlanMode")
_KINDS: dict[str, tuple[prompts.ActionKind, str]] = {
    "Bash": ("command", "Run this command?"),
    "PowerShell": ("command", "Run this command?"),
    "Edit": ("edit", "Make this edit?"),
    "Write": ("edit", "Write this file?"),
    "NotebookEdit": ("edit", "Edit this notebook?"),
    "WebFetch": ("fetch", "Fetch this address?"),
    "ExitPlanMode": ("plan", "Go ahead with this plan?"),
}
_LASTS = {
    "session": "until this conversation ends",
    "localSettings": "from now on in this project, by .claude/settings.local.json",
    "projectSettings": "from now on for everyone in this project, by .claude/settings.json",
    "userSettings": "from now on in every project, by your own settings.json",
}


def questions(event: Json) -> list[api.QuestionArguments]:
    asked = choices(event) if event["tool_name"] == "AskUserQuestion" else [approval(event)]
    return [each.question() for each in asked]


def choices(event: Json) -> list[Choice]:
    return [
        Choice(f"q{number}", each["question"], [*map(_with_preview, each["options"])], bool(each.get("multiSelect")))
        for number, each in enumerate(event["tool_input"]["questions"], start=1)
    ]


def _with_preview(option: Json) -> Json:
    return option | {"description": "\n\n".join(filter(None, [option.get("description"), option.get("preview")]))}


def approval(event: Json) -> Approval:
    tool = event["tool_name"]
    kind, prompt = _KINDS.get(tool, ("other", f"Use {tool}?"))
    if event.get("agent_id"):
        prompt += f" (Asked by the subagent {event.get('agent_type') or event['agent_id']}.)"
    action = prompts.action(kind, tool, event["tool_input"], event["cwd"])
    action["editable"], action["line"] = kind == "command", _line_of(event["tool_input"]) if tool == "Edit" else None
    # The client keeps such a rule only in memory, and a worker ends a client that has been idle for long.
    in_a_round = {"session": "for as long as the worker keeps this agent running", "mode": "from now on in this thread"}
    lasts = _LASTS | (in_a_round if "in_a_round" in event else {})
    grants = (grant(each, lasts) for each in event.get("permission_suggestions") or [])
    return Approval(prompt, action, tuple(filter(None, grants)))


def _line_of(edit: Json) -> int | None:
    """So that the edit shows with the file's own line numbers."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        content = Path(edit["file_path"]).read_text(encoding="utf-8")
        if content.count(edit["old_string"]) == 1:
            return content.count("\n", 0, content.index(edit["old_string"])) + 1
    return None


def grant(suggestion: Json, lasts_by_destination: dict[str, str]) -> Grant | None:
    """A suggestion can reach far beyond its action, so only one that can be spelled out in full is offered."""
    if (lasts := lasts_by_destination.get(suggestion.get("destination", ""))) is None:
        return None
    match suggestion:
        case {"type": "addRules", "behavior": "allow", "rules": [_, *_] as rules}:
            named = [
                f"{each['toolName']}({each['ruleContent']})"
                if each.get("ruleContent")
                else f"any use of {each['toolName']}"
                for each in rules
            ]
            return Grant("Always allow", f"Also allows {' and '.join(named)}, {lasts}.", suggestion)
        case {"type": "addDirectories", "directories": [_, *_] as folders}:
            detail = (
                f"Also makes {' and '.join(folders)} a working folder, whose files it reads without asking, {lasts}."
            )
            return Grant("Allow, and add the folder", detail, suggestion)
        case {"type": "setMode", "mode": "acceptEdits"}:
            lasts = lasts_by_destination.get("mode", lasts) if suggestion["destination"] == "session" else lasts
            detail = f"Also allows every edit in the working folders, and commands such as mv and rm there, {lasts}."
            return Grant("Allow, and accept all edits", detail, suggestion)
    return None


def decision(event: Json, answered: Answered) -> Json:
    if denial := answered.denial_in_place:
        return deny(denial)
    tool, arguments = event["tool_name"], event["tool_input"]
    allowed: Json = {"behavior": "allow"}
    if tool == "AskUserQuestion":
        said = {each.prompt: each.said_in(answered.answers.get(each.key)) for each in choices(event)}
        arguments = arguments | {"answers": {prompt: ", ".join(parts) for prompt, parts in said.items()}}
    else:
        asked, [answer] = approval(event), answered.answers.values()
        if not asked.is_allowed_by(answer):
            return deny(prompts.denial(answer))
        if grant := asked.grant_in(answer):
            allowed["updatedPermissions"] = [grant.value]
        if edited := answer["edited_input"]:
            return allowed | {"updatedInput": edited}
    return allowed | ({"updatedInput": arguments} if tool in NEED_THEIR_INPUT_BACK else {})


def deny(message: str) -> Json:
    return {"behavior": "deny", "message": message}
