"""What the hooks remember about one conversation. Each fact is a file of its own, since hooks run side by side."""

import os
import time
from contextlib import suppress
from pathlib import Path

from threadbox_cli.machine import waiting_times
from threadbox_cli.machine.notes import Json, Note, digest
from threadbox_cli.repository.project_name import printable, project_of
from threadbox_cli.terminal.connection import Connection, Round

LONG_TURN_SECONDS = waiting_times.seconds("long_turn", 60)
KEPT_SECONDS = 30 * 86_400
TITLE_LENGTH = 80


class Conversation:
    def __init__(self, connection: Connection, client: str, event: Json) -> None:
        self.connection, self.client = connection, client
        self.id: str = event["session_id"]
        self.cwd: str = event["cwd"]
        self.folder = connection.folder / "conversations" / digest(self.id)
        self._about = Note(self.folder / "about")
        self._turn = Note(self.folder / "turn")
        self._woken_by = Note(self.folder / "woken-by")
        self._watcher = Note(self.folder / "watcher")
        self.busy = Note(self.folder / "busy")

    def session_of(self, subagent: str | None = None) -> str:
        """A subagent has an agent session and a thread of its own, or it would be handed the others' answers."""
        return f"{self.id}/{subagent}" if subagent else self.id

    def note_written(self, session: str | None = None) -> None:
        """Replies are looked for only under the sessions that have used Threadbox."""
        Note(self.folder / "sessions" / digest(session or self.id)).write(session or self.id)

    def sessions(self) -> list[str]:
        return [session for path in self.folder.glob("sessions/[!.]*") if (session := Note(path).read())]

    def cursor(self, session: str) -> Note:
        return Note(self.folder / "cursors" / digest(session))

    @property
    def project(self) -> str:
        return str((self._about.read() or {}).get("project") or project_of(Path(self.cwd)))

    def address(self) -> Json:
        """The arguments of send_message that lead to this conversation's one thread."""
        subject = (self._about.read() or {}).get("title") or f"Work in {self.project}"
        thread = {"client": self.client, "task_id": self.id, "agent_session": self.id}
        return thread | {"project": self.project, "subject": subject}

    def begin_turn(self, prompt: str, *, carries_on: bool = False) -> None:
        """It carries on the last turn if it brings no new task, as when a background task has ended."""
        if not carries_on and self._about.read() is None and (title := title_of(prompt)):
            self._about.write({"title": title, "project": self.project})
            forget_old(self.folder.parent)
        woken_by = self._woken_by.take()
        if woken_by or not carries_on:
            self._turn.write({"started_at": time.time(), "is_awaited": bool(woken_by), **(woken_by or {})})
        self.busy.write(True)

    def expect_turn(self, reply_to: str | None) -> None:
        """The inbox is about to start a turn. Its final words belong in the thread of `reply_to`."""
        self._woken_by.write({"reply_to": reply_to})

    def await_turn(self) -> None:
        """The person acted on this turn from the inbox, so that is where they expect to hear how it ended."""
        self._turn.write((self._turn.read() or {}) | {"is_awaited": True})

    def end_turn(self, words: str | None, *, failed: bool = False, always: bool = False) -> None:
        self.busy.take()
        turn, now = self._turn.read() or {}, time.time()
        if words and (
            always or failed or turn.get("is_awaited") or now - turn.get("started_at", now) > LONG_TURN_SECONDS
        ):
            message = {"body": words, "outcome": "failed" if failed else "finished", "reply_to": turn.get("reply_to")}
            self.send_later(self.address() | message)

    def say(self, words: str) -> None:
        if not Round.current():
            self.send_later(self.address() | {"body": words})

    def remind_of(self, prompt: Path, event: Json, pid: int, *, until_watched: bool = False) -> None:
        """For a prompt that is left to the terminal, so that the person still learns that the agent is stopped."""
        about = {"client": self.client, "prompt": str(prompt), "pid": pid, "tool_name": event["tool_name"]}
        self.connection.start(
            "reminder", {"session_id": self.id, "cwd": self.cwd, "until_watched": until_watched, **about}
        )

    def send_later(self, message: Json) -> None:
        """Kept on disk until the server has it, so the client need not wait and a stopped server loses nothing."""
        self.note_written()
        Note(self.connection.outbox / f"{time.time_ns()}-{os.urandom(8).hex()}").write(message, durable=True)
        self.connection.start("outbox")

    def start_watching(self) -> None:
        """One process watches for a conversation's replies: the latest to start."""
        self._watcher.write(os.getpid())

    def stop_watching(self) -> None:
        self._watcher.take()

    @property
    def is_watched(self) -> bool:
        return bool((pid := self._watcher.read()) and is_running(pid))

    @property
    def is_watched_here(self) -> bool:
        return bool(self._watcher.read() == os.getpid())


def is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True


def title_of(prompt: str) -> str:
    line = " ".join(printable(next(iter(prompt.strip().splitlines()), "")).split())
    return line if len(line) <= TITLE_LENGTH else line[:TITLE_LENGTH].rsplit(" ", 1)[0] + "…"


def forget_old(folder: Path) -> None:
    import shutil

    for each in folder.iterdir():
        with suppress(OSError):
            if time.time() - each.stat().st_mtime > KEPT_SECONDS:
                shutil.rmtree(each)
