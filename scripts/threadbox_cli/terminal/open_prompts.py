"""The permission prompts that one client process has open, a file to each.

A client does not tell a waiting hook that the terminal said yes. Later hooks do, by deleting its file.
"""

import shlex
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

from threadbox_cli.machine.notes import Json, Note, digest
from threadbox_cli.terminal.connection import Connection
from threadbox_cli.terminal.conversation import client_pid, forget_old

_STATES = ("allowed", "open", "denied")
"""In the order in which the end of a call is most likely theirs, where several calls are equal."""


def only_while_any_is_open(connection: Connection, command: str) -> str:
    """For the hooks that follow every tool call: a shell alone finds that there is nothing to do."""
    files = f'{shlex.quote(str(connection.folder / "prompts"))}/"${{CLAUDE_PID:-$PPID}}"/*'
    # Codex runs hooks in the person's own shell, which may be zsh or fish.
    return "exec " + shlex.join(["/bin/sh", "-c", f'set -- {files}; [ -e "$1" ] || exec cat >/dev/null; {command}'])


class OpenPrompts:
    """Those of the agent or subagent that an event is from."""

    def __init__(self, connection: Connection, event: Json) -> None:
        self._folder = connection.folder / "prompts" / str(client_pid())
        self._asker = digest(event["session_id"], event.get("agent_id"))
        # A permission request does not carry its call's id, so the call itself is the key.
        self._call = f"{self._asker}.{digest(event.get('tool_name'), event.get('tool_input'))}"
        self.word_for_the_model = Note(self._folder / f"{self._asker}-word")

    def open(self) -> Path:
        Note(path := self._folder / f"{self._call}-{time.time_ns()}.open").write(True)
        forget_old(self._folder.parent)
        return path

    def decide(self, path: Path, state: Literal["allowed", "denied"]) -> None:
        with suppress(FileNotFoundError):
            path.rename(path.with_suffix(f".{state}"))

    def close_one(self) -> str | None:
        """For a call that has run. Returns the state that its prompt was in."""
        for state in _STATES:
            if path := min(self._folder.glob(f"{self._call}-*.{state}"), default=None):
                path.unlink(missing_ok=True)
                return state
        return None

    def close_all(self) -> None:
        for path in self._folder.glob(f"{self._asker}.*"):
            path.unlink(missing_ok=True)
