"""How systemd and launchd are told to keep a program running for one user."""

import os
import plistlib
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

_UNIT, _LABEL = "threadbox.service", "app.threadbox.server"


@dataclass(frozen=True)
class ServiceManager:
    file: Path
    definition: Callable[[list[str]], str]
    start: list[list[str]]
    stop: list[str]
    is_running: list[str]
    running_says: str
    log: str
    after_logout: str


def for_this_system() -> ServiceManager:
    return _launchd() if sys.platform == "darwin" else _systemd()


def _systemd() -> ServiceManager:
    systemctl = ["systemctl", "--user"]
    return ServiceManager(
        file=Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd" / "user" / _UNIT,
        definition=_unit,
        start=[[*systemctl, "daemon-reload"], [*systemctl, "enable", _UNIT], [*systemctl, "restart", _UNIT]],
        stop=[*systemctl, "disable", "--now", _UNIT],
        is_running=[*systemctl, "is-active", _UNIT],
        running_says="active",
        log=f"journalctl --user --unit {_UNIT}",
        after_logout="To keep it running while you are logged out, run: loginctl enable-linger",
    )


def _unit(command: list[str]) -> str:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "%": "%%"})
    program, *arguments = [f'"{word.translate(escapes)}"' for word in command]
    # systemd expands variables in arguments, but not in the program's path.
    start = " ".join([program, *(each.replace("$", "$$") for each in arguments)])
    return (
        "[Unit]\nDescription=Threadbox\n\n"
        f"[Service]\nExecStart={start}\nRestart=always\nRestartSec=5\n\n"
        "[Install]\nWantedBy=default.target\n"
    )


def _launchd() -> ServiceManager:
    domain, library = f"gui/{os.getuid()}", Path.home() / "Library"
    file, log = library / "LaunchAgents" / f"{_LABEL}.plist", str(library / "Logs" / "Threadbox.log")
    always = {"Label": _LABEL, "RunAtLoad": True, "KeepAlive": True, "StandardOutPath": log, "StandardErrorPath": log}
    return ServiceManager(
        file=file,
        definition=lambda command: plistlib.dumps(always | {"ProgramArguments": command}).decode(),
        start=[["launchctl", "bootstrap", domain, str(file)]],
        stop=["launchctl", "bootout", f"{domain}/{_LABEL}"],
        is_running=["launchctl", "print", f"{domain}/{_LABEL}"],
        running_says="state = running",
        log=log,
        after_logout="macOS stops it while you are logged out.",
    )
