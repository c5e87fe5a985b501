"""A permission profile that denies some paths, and otherwise gives what Codex would have given."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from threadbox_cli.clients.codex.app_server import AppServer
from threadbox_cli.machine.notes import Json

NAME = "threadbox-worker"


class Denial(NamedTuple):
    config: Json = {}
    """For the thread."""
    during_a_turn: Json = {}
    between_turns: Json = {}
    """Codex saves the profile's name with the thread. A terminal does not know ours, and would refuse to resume it."""


async def denying(server: AppServer, folder: Path, private: Sequence[Path]) -> Denial:
    """There is none where the person has turned the sandbox off, since only that can deny."""
    usual = await _usual(server, folder)
    sandbox, active = usual["sandbox"], usual.get("activePermissionProfile")
    if sandbox["type"] not in ("readOnly", "workspaceWrite"):
        return Denial()
    profile: Json = {"extends": active["id"], "filesystem": {}} if active else _same_as(sandbox)
    # For a path that is not there the sandbox makes a stand-in on the real disk, and two sandboxes trip over those.
    profile["filesystem"] |= {str(path): "deny" for path in private if path.exists()}
    config = {
        "default_permissions": NAME,
        f"permissions.{NAME}": profile,
        # While any path is denied, even an allowed command stays in the sandbox. This lets it ask for the network.
        "features.exec_permission_approvals": True,
    }
    return Denial(config, {"permissions": NAME}, {"permissions": profile["extends"]})


async def _usual(server: AppServer, folder: Path) -> Json:
    """It depends on layers of settings and on trust in the folder, so a thread that is not kept finds out."""
    servers = (await server.call("config/read", cwd=str(folder)))["config"].get("mcp_servers") or {}
    unstarted = {"mcp_servers": {name: {"enabled": False} for name in servers}}
    usual = await server.call("thread/start", cwd=str(folder), ephemeral=True, config=unstarted)
    await server.call("thread/unsubscribe", threadId=usual["thread"]["id"])
    return usual


def _same_as(sandbox: Json) -> Json:
    """For settings that name a sandbox mode and no profile."""
    filesystem = dict.fromkeys(sandbox.get("writableRoots", []), "write")
    excluded = {":tmpdir": sandbox.get("excludeTmpdirEnvVar"), ":slash_tmp": sandbox.get("excludeSlashTmp")}
    return {
        "extends": ":workspace" if sandbox["type"] == "workspaceWrite" else ":read-only",
        "filesystem": {place: "read" for place, is_excluded in excluded.items() if is_excluded} | filesystem,
        "network": {"enabled": bool(sandbox.get("networkAccess"))},
    }
