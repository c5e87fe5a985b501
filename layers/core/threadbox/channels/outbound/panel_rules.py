"""What a panel shows, and which of its buttons a tap means."""

import re

from threadbox.channels import reply_parser
from threadbox.channels.chat_records import Panel
from threadbox.channels.formatting.split_markdown import shortened
from threadbox.common.masking import masked
from threadbox.model.messages import Button, Outbound
from threadbox.model.questions import Ending

ENDING_LENGTH = 180
"""A provider's limit on text must leave room for this."""
UNRECEIVED = ". No agent has received this."
_TAP = re.compile(r"([0-9a-f]{24})/([0-9]{1,2})")
_DECISIONS: dict[tuple[str, ...], str] = {("Allow",): "✓ Allowed", ("Deny",): "✗ Denied"}


def drawn(panel: Panel, ending: Ending | None) -> Outbound:
    message = panel.message
    if ending:
        warning = UNRECEIVED * (panel.unreceived and ending.received is False)
        words = shortened(masked(_how_it_ended(ending).strip()), ENDING_LENGTH - len(warning)) + warning
        return message.model_copy(update={"text": f"{message.text}\n\n{words}", "buttons": []})
    buttons = [
        Button(tap=f"{panel.panel_id}/{number}", label=_box(panel, number) + each.label, mark=each.mark)
        for number, each in enumerate(message.buttons)
    ]
    return message.model_copy(update={"buttons": buttons})


def button_tapped(tap: str) -> tuple[str, int] | None:
    return (match[1], int(match[2])) if (match := _TAP.fullmatch(tap)) else None


def _box(panel: Panel, number: int) -> str:
    return ("☑ " if number in panel.ticked else "☐ ") if panel.message.buttons[number].tap == reply_parser.TICK else ""


def _how_it_ended(ending: Ending) -> str:
    if ending.state != "answered":
        return f"{ending.state.capitalize()}. {ending.reason or ''}"
    if ending.answered_from:
        decision = _DECISIONS.get((*ending.choices,)) or f"✓ {', '.join(ending.choices)}"
        return f"{decision}{' only as edited' * ending.edited}, from {ending.answered_from}"
    return f"✓ Answered: {', '.join(ending.choices)}" if ending.choices else "✓ Answered"
