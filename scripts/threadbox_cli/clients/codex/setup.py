"""What Threadbox puts in Codex's settings, and whether Codex trusts it."""

import shutil
from pathlib import Path

import anyio
import click

from threadbox_cli.client_settings.entries import HOOK_MODULE, JsonHooks, TomlServer
from threadbox_cli.client_settings.settings_files import SettingsFile
from threadbox_cli.clients.codex.app_server import PROGRAM, AppServer, Failed
from threadbox_cli.clients.setup import OUR_TOOLS, Setup, hook, hook_after_a_call, mcp_server
from threadbox_cli.machine import json_program
from threadbox_cli.machine.notes import Json
from threadbox_cli.machine.tasks import background
from threadbox_cli.terminal.connection import Connection

WAIT_SECONDS = 3_600
TRUST_THE_HOOKS = (
    'Start codex and choose to trust the hooks when it says "Hooks need review". Until then they do not run.'
)


def _files(connection: Connection) -> list[SettingsFile]:
    quick = {"hooks": [hook("codex", connection)]}
    hooks: dict[str, Json] = {
        "UserPromptSubmit": quick,
        "PreToolUse": {"matcher": f"{OUR_TOOLS['matcher']}|Bash|apply_patch|view_image"} | quick,
        "PermissionRequest": quick,
        "PostToolUse": {"hooks": [hook_after_a_call("codex", connection)]},
        "Interrupt": {"hooks": [hook_after_a_call("codex", connection) | {"timeout": 3}]},
        "Stop": quick,
    }
    server = mcp_server(connection, WAIT_SECONDS) | {
        "tool_timeout_sec": WAIT_SECONDS + 60,
        # Codex passes on only the variables that it is told to.
        "env_vars": ["HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE"],
    }
    home = connection.folder.parent
    return [SettingsFile(home / "hooks.json", JsonHooks(hooks)), SettingsFile(home / "config.toml", TomlServer(server))]


def _check_hooks() -> str:
    if not shutil.which("codex"):
        raise click.ClickException("Only Codex can say whether it trusts them, and it is not on PATH. Install it.")
    try:
        ours = [each for each in anyio.run(_listed_hooks) if HOOK_MODULE in each.get("command", "")]
    except (OSError, KeyError, Failed):
        raise click.ClickException("Codex did not list its hooks. Start codex to see what is wrong.") from None
    if not ours:
        none = "Codex lists none of Threadbox's hooks. Check that its config.toml does not turn hooks off."
        raise click.ClickException(none)
    if any(each["trustStatus"] not in ("trusted", "managed") for each in ours):
        raise click.ClickException(f"Codex does not trust them yet. {TRUST_THE_HOOKS}")
    if not all(each["enabled"] for each in ours):
        raise click.ClickException("Some are turned off. Turn them on with /hooks in Codex.")
    return "Codex trusts them."


async def _listed_hooks() -> list[Json]:
    async with json_program.started(PROGRAM, Path.home()) as program, background() as tasks:
        listed = await (await AppServer.greeted(program, tasks)).call("hooks/list", cwds=[str(Path.home())])
    return [hook for entry in listed["data"] for hook in entry["hooks"]]


SETUP = Setup(
    "Codex",
    home_variable="CODEX_HOME",
    default_home="~/.codex",
    files=_files,
    next_step=TRUST_THE_HOOKS,
    tested_version="0.177.3",
    check_hooks=_check_hooks,
)
