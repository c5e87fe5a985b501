"""How systemd and launchd are told to keep a program running for one user."""

import os
import plistlib
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple


class Job(NamedTuple):
    unit: str
    label: str
    title: str


SERVER = Job("threadbox.service", "app.threadbox.server", "Threadbox")
WORKER = Job("threadbox-worker.service", "app.threadbox.worker", "Threadbox worker")


class Program(NamedTuple):
    command: list[str]
    folder: str | None = None
    environment: Mapping[str, str] = {}


@dataclass(frozen=True)
class ServiceManager:
    file: Path
    definition: Callable[[Program], str]
    start: list[list[str]]
    stop: list[str]
    is_running: list[str]
    running_says: str
    log: str
    after_logout: str
    likely_cause: str = ""
    """Of a program that works in a terminal and not as a service."""


def for_this_system(job: Job = SERVER) -> ServiceManager:
    return _launchd(job) if sys.platform == "darwin" else _systemd(job)


def _systemd(job: Job) -> ServiceManager:
    systemctl = ["systemctl", "--user"]
    return ServiceManager(
        file=Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd" / "user" / job.unit,
        definition=partial(_unit, job),
        start=[[*systemctl, "daemon-reload"], [*systemctl, "enable", job.unit], [*systemctl, "restart", job.unit]],
        stop=[*systemctl, "disable", "--now", job.unit],
        is_running=[*systemctl, "is-active", job.unit],
        running_says="active",
        log=f"journalctl --user --unit {job.unit}",
        after_logout="To keep it running while you are logged out, run: loginctl enable-linger",
    )


def _unit(job: Job, run: Program) -> str:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "%": "%%"})
    program, *arguments = [f'"{word.translate(escapes)}"' for word in run.command]
    # systemd expands variables in arguments, but not in the program's path.
    start = " ".join([program, *(each.replace("$", "$$") for each in arguments)])
    more = [f"WorkingDirectory={run.folder.replace('%', '%%')}\n"] if run.folder else []
    more += [f'Environment="{name}={value.translate(escapes)}"\n' for name, value in run.environment.items()]
    return (
        f"[Unit]\nDescription={job.title}\n\n"
        f"[Service]\nExecStart={start}\n{''.join(more)}Restart=always\nRestartSec=5\n\n"
        "[Install]\nWantedBy=default.target\n"
    )


def _launchd(job: Job) -> ServiceManager:
    domain, library = f"gui/{os.getuid()}", Path.home() / "Library"
    file, log = library / "LaunchAgents" / f"{job.label}.plist", str(library / "Logs" / f"{job.title}.log")
    always = {
        "Label": job.label,
        "RunAtLoad": True,
        "KeepAlive": True,
        "StandardOutPath": log,
        "StandardErrorPath": log,
    }

    def definition(run: Program) -> str:
        given = {
            "ProgramArguments": run.command,
            "WorkingDirectory": run.folder,
            "EnvironmentVariables": run.environment,
        }
        return plistlib.dumps(always | {name: value for name, value in given.items() if value}).decode()

    return ServiceManager(
        file=file,
        definition=definition,
        start=[["launchctl", "bootstrap", domain, str(file)]],
        stop=["launchctl", "bootout", f"{domain}/{job.label}"],
        is_running=["launchctl", "print", f"{domain}/{job.label}"],
        running_says="state = running",
        log=log,
        after_logout="macOS stops it while you are logged out.",
        likely_cause="macOS keeps services out of Documents, Desktop and Downloads. Move the folder elsewhere, or give"
        f" {sys.executable} Full Disk Access in System Settings.",
    )
