"""Where each agent client keeps its settings, and what Threadbox puts there."""

import json
import os
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from threadbox_cli.client_settings.entries import JsonHooks, JsonServer, TomlServer
from threadbox_cli.client_settings.settings_files import SettingsFile
from threadbox_cli.commands.mcp import LONGEST_WAIT_SECONDS
from threadbox_cli.terminal import tool_calls
from threadbox_cli.terminal.connection import Connection, Json, command, python
from threadbox_cli.terminal.open_prompts import only_while_any_is_open

QUICK_SECONDS = 10
WEEK_SECONDS = 7 * 86_400
CLAUDE_WAIT_SECONDS = 110
"""After two minutes Claude Code moves a call to the background, and its model may then overlook the result."""
CODEX_WAIT_SECONDS = 3_600
_OUR_TOOLS = {"matcher": f"{tool_calls.PREFIX}.*"}


@dataclass(frozen=True)
class ClientSetup:
    home_variable: str | None
    default_home: str
    files: Callable[[Connection], list[SettingsFile]]
    next_step: str
    obstacle: Callable[[Path], str | None] = lambda home: None
    """What in the person's own settings keeps the hooks from running, with the remedy."""

    @property
    def folder(self) -> Path:
        home = os.environ.get(self.home_variable or "") or self.default_home
        return Path(home).expanduser().absolute() / "threadbox"


def _hook(job: str, connection: Connection, timeout: int = QUICK_SECONDS) -> Json:
    # With exec the client is the hook's parent, so the hook gets its signals and sees it die.
    return {"type": "command", "command": f"exec {shlex.join(command(job, connection.folder))}", "timeout": timeout}


def _after_a_call(job: str, connection: Connection) -> Json:
    hook = _hook(job, connection)
    return hook | {"command": only_while_any_is_open(connection, hook["command"])}


def _server(connection: Connection, longest_wait: int) -> Json:
    program, *arguments = python("threadbox_cli", "mcp", "--connection", str(connection.folder))
    return {"command": program, "args": [*arguments, "--longest-wait", str(longest_wait)]}


def _claude(connection: Connection) -> list[SettingsFile]:
    quick = _hook("claude", connection)
    wake = _hook("claude-wake", connection, WEEK_SECONDS) | {"asyncRewake": True}
    after_a_call = _after_a_call("claude", connection)
    hooks: dict[str, Json] = {
        "SessionStart": {"matcher": "resume", "hooks": [wake]},
        # After Esc there is no Stop, so the hook that waits for replies starts with each turn.
        "UserPromptSubmit": {"hooks": [quick, wake]},
        "PreToolUse": _OUR_TOOLS | {"hooks": [quick]},
        "PermissionRequest": {"hooks": [_hook("claude", connection, WEEK_SECONDS)]},
        "PostToolUse": {"hooks": [after_a_call]},
        "PostToolUseFailure": {"hooks": [after_a_call]},
        "PostToolBatch": {"hooks": [after_a_call]},
        "SubagentStop": {"hooks": [after_a_call]},
        "Stop": {"hooks": [quick, wake]},
        "StopFailure": {"hooks": [quick]},
        "SessionEnd": {"hooks": [quick]},
    }
    server = {"type": "stdio", **_server(connection, CLAUDE_WAIT_SECONDS)}
    home = connection.folder.parent
    servers = (home if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json"
    return [SettingsFile(home / "settings.json", JsonHooks(hooks)), SettingsFile(servers, JsonServer(server))]


def _claude_obstacle(home: Path) -> str | None:
    path = home / "settings.json"
    try:
        is_off = json.loads(path.read_bytes()).get("disableAllHooks")
    except (OSError, ValueError, AttributeError):
        return f"Claude Code skips all of {path} unless it is plain JSON. Remove any comment or trailing comma."
    return f"disableAllHooks is set in {path}. Remove it." if is_off else None


def _codex(connection: Connection) -> list[SettingsFile]:
    quick = {"hooks": [_hook("codex", connection)]}
    hooks: dict[str, Json] = {
        "UserPromptSubmit": quick,
        "PreToolUse": _OUR_TOOLS | quick,
        "PermissionRequest": quick,
        "PostToolUse": {"hooks": [_after_a_call("codex", connection)]},
        "Interrupt": {"hooks": [_after_a_call("codex", connection) | {"timeout": 3}]},
        "Stop": quick,
    }
    server = _server(connection, CODEX_WAIT_SECONDS) | {
        "tool_timeout_sec": CODEX_WAIT_SECONDS + 60,
        # Codex passes on only the variables that it is told to.
        "env_vars": ["HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE"],
    }
    home = connection.folder.parent
    return [SettingsFile(home / "hooks.json", JsonHooks(hooks)), SettingsFile(home / "config.toml", TomlServer(server))]


def _cursor(connection: Connection) -> list[SettingsFile]:
    server = _server(connection, LONGEST_WAIT_SECONDS)
    return [SettingsFile(connection.folder.parent / "mcp.json", JsonServer(server))]


TRUST_CODEX_HOOKS = (
    'Start codex and choose to trust the hooks when it says "Hooks need review". Until then they do not run.'
)

CLIENTS = {
    "claude": ClientSetup(
        "CLAUDE_CONFIG_DIR", "~/.claude", _claude, "Start claude, or restart it if it is running.", _claude_obstacle
    ),
    "codex": ClientSetup("CODEX_HOME", "~/.codex", _codex, TRUST_CODEX_HOOKS),
    "cursor": ClientSetup(
        None,
        "~/.cursor",
        _cursor,
        "Restart Cursor. It gets Threadbox's tools, but its own prompts do not reach the inbox.",
    ),
}
