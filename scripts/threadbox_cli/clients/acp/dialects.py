"""What published agents say in ways that the protocol does not have. Each is known by its shape."""

import re
from contextlib import suppress
from pathlib import Path

from threadbox.common import limits
from threadbox_cli.asking.prompts import Answered, Choice
from threadbox_cli.machine.notes import Json

_ASKS_ABOUT_A_PLAN = "Requesting plan approval for: "


def mode_in(words: str) -> str | None:
    """Gemini CLI says that its mode has changed as if its model had spoken."""
    return found[1] if (found := re.fullmatch(r"\[MODE_UPDATE] (\w+)", words)) else None


def enters_plan_mode(call: Json) -> bool:
    return bool(call["toolCallId"].startswith("enter_plan_mode"))


def plan_file_of(call: Json) -> Path | None:
    """Gemini CLI gives only the file's name. A command can have the same title, but not the same kind."""
    title = call.get("title", "")
    is_one = call.get("kind") == "other" and call["toolCallId"].startswith("exit_plan_mode")
    return Path(title.removeprefix(_ASKS_ABOUT_A_PLAN)) if is_one else None


def plan_in(file: Path) -> str | None:
    with suppress(OSError, ValueError):
        is_a_plan = file.is_absolute() and file.suffix == ".md" and file.is_file() and not file.is_symlink()
        if is_a_plan and file.stat().st_size < limits.ACTIONS_BYTES:
            return file.read_text(encoding="utf-8")
    return None


def never_asks_to_leave_plan_mode(greeting: Json) -> bool:
    return bool((greeting.get("agentInfo") or {}).get("name") == "OpenCode")


def questions_in(call: Json) -> list[Choice]:
    """Qwen Code asks its questions as a request for permission."""
    asked = (call.get("_meta") or {}).get("qwenQuestions") or []
    return [
        Choice(f"q{number}", each["question"], each.get("options") or [], bool(each.get("multiSelect")))
        for number, each in enumerate(asked, start=1)
    ]


def with_answers(asked: list[Choice], answered: Answered) -> Json:
    """What Qwen Code reads beside the outcome."""
    said = (", ".join(each.said_in(answered.answers.get(each.key))) for each in asked)
    return {"answers": {str(index): each for index, each in enumerate(said)}}
