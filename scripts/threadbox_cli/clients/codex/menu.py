"""What Codex offers in a folder."""

from typing import NamedTuple

from threadbox_cli.clients.codex import profile
from threadbox_cli.clients.codex.app_server import AppServer
from threadbox_cli.clients.driver import PLAN, Opening
from threadbox_cli.machine.notes import Json
from threadbox_cli.server import api

COMPACT = "compact"
_PLANNING: api.MenuMode = {
    "value": PLAN,
    "label": "Plan",
    "detail": "It proposes a plan for you to allow.",
    "asks": True,
}


class Offered(NamedTuple):
    menu: api.Menu
    modes: profile.Modes
    skills: dict[str, Json]
    """By name."""


async def offered(server: AppServer, opening: Opening) -> Offered:
    usual = await profile.usual_thread(server, opening.folder)
    modes = await profile.modes(server, opening.folder, opening.private, usual)
    models = (await server.call("model/list"))["data"]
    listed = (await server.call("skills/list", cwds=[str(opening.folder)]))["data"]
    skills = {each["name"]: each for folder in listed for each in folder["skills"] if each["enabled"]}
    usual_effort = next((each["defaultReasoningEffort"] for each in models if each["model"] == usual["model"]), None)
    menu: api.Menu = {
        "models": [_model(each) for each in models if not each["hidden"]],
        "modes": [*(each.listed for each in modes.by_value.values()), _PLANNING],
        "commands": [
            {"name": COMPACT, "detail": "Summarize the conversation, to free its context"},
            *(api.MenuCommand(name=name, detail=each["description"]) for name, each in skills.items()),
        ],
        "usual": {"model": usual["model"], "effort": usual["reasoningEffort"] or usual_effort, "mode": modes.usual},
        "can_steer": True,
    }
    return Offered(menu, modes, skills)


def _model(listed: Json) -> api.MenuModel:
    efforts = [each["reasoningEffort"] for each in listed["supportedReasoningEfforts"]]
    return {"value": listed["model"], "label": listed["displayName"], "efforts": efforts}
