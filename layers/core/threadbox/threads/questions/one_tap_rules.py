"""Which answers a row, a push or a chat message may offer as buttons that answer at once."""

import math
from typing import NamedTuple

from threadbox.common import limits
from threadbox.model.questions import Question
from threadbox.threads.questions import action_layout
from threadbox.threads.questions.approval_rules import ALLOW, DENY


class Room(NamedTuple):
    """What a place can show."""

    buttons: int
    prompt_length: float = math.inf
    label_length: float = math.inf
    action_length: int = 0
    action_lines: int = 0


ROW = Room(buttons=4, prompt_length=limits.PREVIEW, label_length=40, action_length=320, action_lines=6)
PUSH = Room(buttons=3, prompt_length=limits.PREVIEW, action_length=120, action_lines=2)


def labels(question: Question, room: Room, *, alone: bool = True) -> list[str]:
    """A tap must be a whole answer to the only question there. So it is all of the options or none of them."""
    if question.multiple or not alone:
        return []
    if question.action:
        # The asker's own options, such as "Always allow", need their details and so more room.
        return [ALLOW, DENY] if action_text(question, room) else [DENY]
    if len(question.prompt) > room.prompt_length:
        return []
    options = [option.label for option in question.options]
    return options if len(options) <= room.buttons and all(len(each) <= room.label_length for each in options) else []


def action_text(question: Question, room: Room) -> str | None:
    """An approval's action, if the place can show all of it."""
    text = action_layout.whole_text(question.action) if question.action else None
    return text if text and len(text) <= room.action_length and text.count("\n") < room.action_lines else None
