"""What the hooks remember about one conversation. Each fact is a file of its own, since hooks run side by side."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

from threadbox_cli.machine import waiting_times
from threadbox_cli.machine.notes import Json, Note, digest
from threadbox_cli.repository.project_name import printable, project_of
from threadbox_cli.terminal.connection import Connection, Round

LONG_TURN_SECONDS = waiting_times.seconds("long_turn", 60)
KEPT_SECONDS = 30 * 86_400
TITLE_LENGTH = 80
State = Literal["running", "stopped", "idle", "ended"]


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
        self._unposted = Note(self.folder / "last-words")
        self._state = Note(connection.states / digest(self.id))

    @classmethod
    def known(cls, connection: Connection, conversation_id: str) -> Self | None:
        about = Note(connection.folder / "conversations" / digest(conversation_id) / "about").read() or {}
        event = {"session_id": conversation_id, "cwd": about.get("cwd")}
        return cls(connection, about["client"], event) if "client" in about else None

    @property
    def has_ended(self) -> bool:
        return not ((state := self._state.read()) and is_there(state))

    def note_state(self, state: State, pid: int | None = None) -> None:
        """For the Agents tab. `pid` is of the process whose end would be the conversation's, if that has changed."""
        before = self._state.read() or {}
        if Round.current() or not (pid := pid or before.get("pid")):
            return
        title = (self._about.read() or {}).get("title", "")
        if [before.get(name) for name in ("state", "pid", "title")] != [state, pid, title]:
            since = before["since"] if before.get("state") == state else time.time()
            about = {"session_id": self.id, "client": self.client, "project": self.project}
            self._state.write(about | {"title": title, "state": state, "pid": pid, "since": since})
            self.connection.keep_running("reporter")

    def open_in_the_inbox(self) -> None:
        """The person wants to read and answer it there, so it posts what it would have kept to itself."""
        self.note_written()
        self.await_turn()
        if words := self._unposted.take():
            self.say(words)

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
        about = self._about.read() or {}
        if "client" not in about and (title := about.get("title") or (not carries_on and title_of(prompt))):
            self._about.write({"title": title, "project": self.project, "client": self.client, "cwd": self.cwd})
            forget_old(self.folder.parent)
        woken_by = self._woken_by.take()
        if woken_by or not carries_on:
            self._turn.write({"started_at": time.time(), "is_awaited": bool(woken_by), **(woken_by or {})})
        self.busy.write(True)
        self._unposted.take()
        self.note_state("running", client_pid())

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
        elif words:
            self._unposted.write(words)
        self.note_state("idle")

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


def is_there(state: Json) -> bool:
    return bool(state["state"] != "ended" and is_running(state["pid"]))


def client_pid() -> int:
    return int(os.environ.get("CLAUDE_PID") or os.getppid())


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
