"""What the person is offered of a client's menu, and whether a choice is on it."""

from threadbox.common import limits
from threadbox_cli.clients.driver import PLAN, Failure, Wanted
from threadbox_cli.server import api
from threadbox_cli.worker.progress import short_line

LEAVE = "--allow-unasked"


def offered(menu: api.Menu, *, allows_unasked: bool) -> api.Menu:
    """The mode that the client starts in by itself is always on it, so that it can be shown for what it is."""
    usual, models = menu.get("usual", {}), list(menu.get("models", []))
    if (model := usual.get("model")) and model not in [each["value"] for each in models]:
        models.insert(0, {"value": model, "label": model})
    modes = list(menu.get("modes", []))
    if (mode := usual.get("mode")) and mode not in [each["value"] for each in modes]:
        modes.insert(0, {"value": mode, "label": mode})
    modes = [each for each in modes if allows_unasked or each.get("asks") or each["value"] == mode]
    # One with a space is a part of another, and is typed as that one's argument.
    commands = [each for each in menu.get("commands", []) if each["name"].split() == [each["name"][: limits.ID]]]
    return {
        **menu,
        "models": [{**each, "label": short_line(each["label"] or each["value"])} for each in models[: limits.MODELS]],
        "modes": [
            {**each, "label": short_line(each["label"] or each["value"]), "detail": short_line(each.get("detail", ""))}
            for each in modes[: limits.MODES]
        ],
        "commands": [{**each, "detail": short_line(each.get("detail", ""))} for each in commands[: limits.COMMANDS]],
    }


def has_mode(menu: api.Menu, mode: str | None) -> bool:
    return mode in [each["value"] for each in menu["modes"]]


def one_that_asks(menu: api.Menu, mode: str | None) -> str | None:
    """`mode` itself if it does, or if it is the client's usual one."""
    asking = [each["value"] for each in menu["modes"] if each.get("asks") and each["value"] != PLAN]
    if mode is None or mode in asking:
        return mode
    return None if menu["usual"].get("mode") in asking else next(iter(asking), None)


def checked(menu: api.Menu, wanted: Wanted) -> Wanted:
    """The server can be told anything, so it is here that a mode is refused. An effort only goes with its model."""
    if wanted.mode and not has_mode(menu, wanted.mode):
        raise Failure(
            f"Nothing was started, since this worker does not offer the mode “{wanted.mode}”. Choose another, and"
            f" retry. A mode that does not ask needs a worker that was started with `{LEAVE}`."
        )
    efforts = {each["value"]: each.get("efforts", []) for each in menu["models"]}
    if wanted.model and wanted.model not in efforts:
        raise Failure(
            f"Nothing was started, since this agent has no model “{wanted.model}”. Choose another, and retry."
        )
    has_it = wanted.effort in efforts.get(wanted.model or menu["usual"].get("model") or "", [])
    return wanted if has_it else wanted._replace(effort=None)
