"""What Claude Code offers, from its answers to `initialize` and `get_settings`."""

from threadbox_cli.clients.driver import PLAN
from threadbox_cli.machine.notes import Json
from threadbox_cli.server import api

BYPASS = "bypassPermissions"
_MODES: list[api.MenuMode] = [
    {"value": "default", "label": "Ask first", "detail": "It asks before edits and commands.", "asks": True},
    {"value": "acceptEdits", "label": "Accept edits", "detail": "It edits the project without asking.", "asks": True},
    {"value": PLAN, "label": "Plan", "detail": "It changes nothing until you allow a plan.", "asks": True},
    {"value": "auto", "label": "Auto", "detail": "A model decides what is allowed."},
    {"value": "dontAsk", "label": "Deny unasked", "detail": "What its rules do not allow is denied."},
    {"value": BYPASS, "label": "Allow everything", "detail": "It asks for nothing."},
]
"""It does not list them itself."""
_CHOSEN_IN_THE_THREAD = ("model", "effort")


def read(greeting: Json, applied: Json) -> api.Menu:
    models: list[api.MenuModel] = [
        {"value": each["value"], "label": each["displayName"], "efforts": each.get("supportedEffortLevels") or []}
        for each in greeting["models"]
    ]
    same = (
        each["value"] for each in greeting["models"] if applied["model"] in (each["value"], each.get("resolvedModel"))
    )
    usual = next(same, applied["model"])
    return {
        "models": models,
        "modes": _MODES,
        "commands": [
            {"name": each["name"], "detail": each.get("description") or ""}
            for each in greeting["commands"]
            if not (each["name"].startswith("_") or (each.get("builtin") and each["name"] in _CHOSEN_IN_THE_THREAD))
        ],
        "usual": {"model": usual, "effort": applied.get("effort"), "mode": greeting["current_permission_mode"]},
        "can_steer": True,
    }
