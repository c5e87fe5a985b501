"""The permission prompts that one Claude Code process has open, a file to each.

Claude Code does not tell a waiting hook that the terminal said yes. Later hooks do, by deleting its file.
"""

import shlex
import time
from contextlib import suppress
from pathlib import Path

from threadbox_cli.hooks.claude.process import PID_IN_A_SHELL, pid
from threadbox_cli.hooks.connection import Connection, Json
from threadbox_cli.hooks.conversation import Note, digest, forget_old


def only_while_any_is_open(connection: Connection, command: str) -> str:
    """For the hooks that follow every tool call: the shell alone finds that there is nothing to do."""
    files = f'{shlex.quote(str(connection.folder / "prompts"))}/"{PID_IN_A_SHELL}"/*'
    return f'set -- {files}; [ -e "$1" ] || exec cat >/dev/null; {command}'


class OpenPrompts:
    """Those of the agent or subagent that an event is from."""

    def __init__(self, connection: Connection, event: Json) -> None:
        self._folder = connection.folder / "prompts" / pid()
        self._asker = digest(event["session_id"], event.get("agent_id"))
        # A permission request does not carry its call's id, so the call itself is the key.
        self._call = f"{self._asker}.{digest(event.get('tool_name'), event.get('tool_input'))}"
        self.word_for_the_model = Note(self._folder / f"{self._asker}.word")

    def open(self) -> Path:
        Note(path := self._folder / f"{self._call}-{time.time_ns()}.prompt").write(True)
        forget_old(self._folder.parent)
        return path

    def allowed(self, path: Path) -> None:
        """Puts it first in line, so that the end of its call is not taken for the end of an equal one's."""
        with suppress(FileNotFoundError):
            path.rename(path.with_name(path.name.replace("-", "-0", 1)))

    def close_one(self) -> None:
        for path in sorted(self._folder.glob(f"{self._call}-*"))[:1]:
            path.unlink(missing_ok=True)

    def close_all(self) -> None:
        for path in self._folder.glob(f"{self._asker}.*.prompt"):
            path.unlink(missing_ok=True)
