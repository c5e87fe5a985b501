"""What Threadbox puts in Claude Code's settings, and what can keep it from working."""

import json
import os
from pathlib import Path

from threadbox_cli.client_settings.entries import JsonHooks, JsonHooksAndDenials, JsonServer
from threadbox_cli.client_settings.settings_files import SettingsFile
from threadbox_cli.clients.claude import denials
from threadbox_cli.clients.setup import OUR_TOOLS, Setup, hook, hook_after_a_call, mcp_server
from threadbox_cli.machine.notes import Json
from threadbox_cli.terminal.connection import Connection

WEEK_SECONDS = 7 * 86_400
WAIT_SECONDS = 110
"""After two minutes Claude Code moves a call to the background, and its model may then overlook the result."""


def _files(connection: Connection) -> list[SettingsFile]:
    quick = hook("claude", connection)
    wake = hook("claude-wake", connection, WEEK_SECONDS) | {"asyncRewake": True}
    after_a_call = hook_after_a_call("claude", connection)
    hooks: dict[str, Json] = {
        "SessionStart": {"matcher": "resume", "hooks": [wake]},
        # After Esc there is no Stop, so the hook that waits for replies starts with each turn.
        "UserPromptSubmit": {"hooks": [quick, wake]},
        "PreToolUse": OUR_TOOLS | {"hooks": [quick]},
        "PermissionRequest": {"hooks": [hook("claude", connection, WEEK_SECONDS)]},
        "PostToolUse": {"hooks": [after_a_call]},
        "PostToolUseFailure": {"hooks": [after_a_call]},
        "PostToolBatch": {"hooks": [after_a_call]},
        "SubagentStop": {"hooks": [after_a_call]},
        "Stop": {"hooks": [quick, wake]},
        "StopFailure": {"hooks": [quick]},
        "SessionEnd": {"hooks": [quick]},
    }
    server = {"type": "stdio", **mcp_server(connection, WAIT_SECONDS)}
    home = connection.folder.parent
    servers = (home if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json"
    return [
        SettingsFile(
            home / "settings.json", JsonHooksAndDenials(JsonHooks(hooks), denials.rules(map(Path, connection.private)))
        ),
        SettingsFile(servers, JsonServer(server)),
    ]


def _obstacle(home: Path) -> str | None:
    path = home / "settings.json"
    try:
        is_off = json.loads(path.read_bytes()).get("disableAllHooks")
    except (OSError, ValueError, AttributeError):
        return f"Claude Code skips all of {path} unless it is plain JSON. Remove any comment or trailing comma."
    return f"disableAllHooks is set in {path}. Remove it." if is_off else None


SETUP = Setup(
    "Claude Code",
    home_variable="CLAUDE_CONFIG_DIR",
    default_home="~/.claude",
    files=_files,
    next_step="Start claude, or restart it if it is running.",
    tested_version="2.1.358",
    obstacle=_obstacle,
    check_hooks=lambda: "They are on. Claude Code runs them in every folder that you have trusted.",
)
