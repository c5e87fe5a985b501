"""Codex's modes. Each is one of its permission profiles, under a name of ours that also denies some paths."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from threadbox_cli.clients.codex.app_server import AppServer
from threadbox_cli.machine.notes import Json
from threadbox_cli.server import api

NAME = "threadbox-worker"
OWN_SETTINGS, FULL_ACCESS = "settings", ":danger-full-access"
_KNOWN: dict[str, api.MenuMode] = {
    each["value"]: each
    for each in (
        api.MenuMode(value=":read-only", label="Ask first", detail="It asks before it changes anything.", asks=True),
        api.MenuMode(
            value=":workspace", label="Accept edits", detail="It asks before it leaves its sandbox.", asks=True
        ),
        api.MenuMode(value=FULL_ACCESS, label="Allow everything", detail="It has no sandbox, and asks for nothing."),
    )
}
_SANDBOXED = ("readOnly", "workspaceWrite")
_ASKING = {"approvalPolicy": "on-request", "approvalsReviewer": "user"}


class Mode(NamedTuple):
    listed: api.MenuMode
    during_a_turn: Json
    between_turns: Json = {}
    """Codex saves the profile's name with the thread. A terminal does not know ours, and would refuse to resume it."""


class Modes(NamedTuple):
    by_value: dict[str, Mode]
    usual: str
    config: Json
    """For the thread."""


async def modes(server: AppServer, folder: Path, private: Sequence[Path], usual: Json) -> Modes:
    # For a path that is not there the sandbox makes a stand-in on the real disk, and two sandboxes trip over those.
    denied, config = {str(path): "deny" for path in private if path.exists()}, dict[str, object]()

    def denying(listed: api.MenuMode, profile: Json, policy: Json) -> Mode:
        """Nothing is denied where the sandbox is off, since only that can deny."""
        if profile["extends"] == FULL_ACCESS:
            return Mode(listed, {"permissions": FULL_ACCESS, **policy})
        name = f"{NAME}-{len(config)}"
        config[f"permissions.{name}"] = profile | {"filesystem": profile.get("filesystem", {}) | denied}
        return Mode(listed, {"permissions": name, **policy}, {"permissions": profile["extends"]})

    found = {}
    for each in (await server.call("permissionProfile/list", cwd=str(folder)))["data"]:
        if each["allowed"]:
            listed = _KNOWN.get(each["id"]) or {
                "value": each["id"],
                "label": each["id"],
                "detail": each["description"] or "",
            }
            policy = _ASKING | ({"approvalPolicy": "never"} if each["id"] == FULL_ACCESS else {})
            found[each["id"]] = denying(listed, {"extends": each["id"]}, policy)
    policy, active = {name: usual[name] for name in _ASKING}, (usual.get("activePermissionProfile") or {}).get("id")
    value = str(active) if active in found and policy.items() <= found[active].during_a_turn.items() else OWN_SETTINGS
    if value == OWN_SETTINGS:
        found = {
            value: denying(_own_settings(usual), {"extends": active} if active else _same_as(usual["sandbox"]), policy)
        } | found
    config["default_permissions"] = found[value].during_a_turn["permissions"]
    # While any path is denied, even an allowed command stays in the sandbox. This lets it ask for the network.
    return Modes(found, value, config | {"features.exec_permission_approvals": True})


def _own_settings(usual: Json) -> api.MenuMode:
    is_held = usual["sandbox"]["type"] in _SANDBOXED or usual["approvalPolicy"] == "untrusted"
    asks = is_held and usual["approvalPolicy"] in ("on-request", "untrusted") and usual["approvalsReviewer"] == "user"
    return {"value": OWN_SETTINGS, "label": "Its own settings", "detail": "As in a terminal there.", "asks": asks}


async def usual_thread(server: AppServer, folder: Path) -> Json:
    """It depends on layers of settings and on trust in the folder, so a thread that is not kept finds out."""
    servers = (await server.call("config/read", cwd=str(folder)))["config"].get("mcp_servers") or {}
    unstarted = {"mcp_servers": {name: {"enabled": False} for name in servers}}
    usual = await server.call("thread/start", cwd=str(folder), ephemeral=True, config=unstarted)
    await server.call("thread/unsubscribe", threadId=usual["thread"]["id"])
    return usual


def _same_as(sandbox: Json) -> Json:
    """For settings that name a sandbox mode and no profile."""
    if sandbox["type"] not in _SANDBOXED:
        return {"extends": FULL_ACCESS}
    filesystem = dict.fromkeys(sandbox.get("writableRoots", []), "write")
    excluded = {":tmpdir": sandbox.get("excludeTmpdirEnvVar"), ":slash_tmp": sandbox.get("excludeSlashTmp")}
    return {
        "extends": ":workspace" if sandbox["type"] == "workspaceWrite" else ":read-only",
        "filesystem": {place: "read" for place, is_excluded in excluded.items() if is_excluded} | filesystem,
        "network": {"enabled": bool(sandbox.get("networkAccess"))},
    }
