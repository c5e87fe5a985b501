"""The Claude Code process that ran this hook."""

import os
from pathlib import Path

from threadbox_cli.machine.notes import Note
from threadbox_cli.terminal.conversation import client_pid, is_running

CLIENT = "claude-code"


def is_attended() -> bool:
    """False under `claude -p` and the SDKs, where there is no terminal to answer in."""
    is_a_program = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
    return os.environ.get("CLAUDE_CODE_SESSION_ATTENDED", "0" if is_a_program else "1") != "0"


class Process:
    def __init__(self, conversation_id: str, claude_home: Path) -> None:
        self._conversation_id, self._parent = conversation_id, os.getppid()
        self._pid = client_pid()
        # Claude Code keeps this for its own list of sessions, and documents no other way to see a dialog close.
        self._entry = Note(claude_home / "sessions" / f"{self._pid}.json")

    @property
    def has_left(self) -> bool:
        """It has exited, or has moved on to another conversation."""
        # The second, since it may have died before this hook had started.
        if os.getppid() != self._parent or not is_running(self._pid):
            return True
        return bool((self._entry.read() or {}).get("sessionId", self._conversation_id) != self._conversation_id)

    @property
    def status(self) -> str | None:
        """idle, busy, or waiting while a dialog is open. None if this release does not say."""
        return (self._entry.read() or {}).get("status")

    def terminal(self) -> Path | None:
        import subprocess

        name = subprocess.run(["ps", "-o", "tty=", "-p", str(self._pid)], capture_output=True, text=True).stdout.strip()
        return path if (path := Path("/dev", name)).is_char_device() else None
