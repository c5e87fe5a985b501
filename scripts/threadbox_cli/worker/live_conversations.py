"""Running the client for one turn, and carrying what it says and asks to the thread."""

import os
import shlex
import threading
from pathlib import Path

from threadbox.common import limits, text
from threadbox_cli.asking import request
from threadbox_cli.clients.driver import Failure, Turn
from threadbox_cli.machine.json_program import ClientProcess
from threadbox_cli.terminal.connection import Json, Round
from threadbox_cli.terminal.conversation import well_formed
from threadbox_cli.worker.options import Setting
from threadbox_cli.worker.progress import Progress
from threadbox_cli.worker.thread_folder import Kept

SAVING_SECONDS = 5.0
INTERRUPT_SECONDS = 0.4
ROUND_ENDED = "The round has ended."


class ClientTurn:
    def __init__(self, setting: Setting, kept: Kept, round_id: str, thread_id: str) -> None:
        self._setting, self._kept = setting, kept
        self._variables = setting.agent.environment | {"THREADBOX_THREAD_ID": thread_id, "THREADBOX_HOOKS": "off"}
        self._round = Round(thread_id, setting.agent.url, self._variables["THREADBOX_TOKEN"])
        self._ended, self._turn_over, self._starting = threading.Event(), threading.Event(), threading.Lock()
        self._progress = Progress(setting.agent, round_id, self._ended)
        self._process: ClientProcess | None = None
        self._folder = Path()
        self.answered: list[str] = []

    def take(self, turn: Turn) -> str:
        driver, self._folder = self._setting.driver, turn.folder
        command = [*driver.program, *self._setting.command, *driver.arguments(turn)]
        with self._starting:
            if self._ended.is_set():
                raise Failure(ROUND_ENDED)
            try:
                # The agent's token takes the place of the person's, with which the client could allow itself anything.
                environment = {**driver.environment, **os.environ, **self._variables}
                process = self._process = ClientProcess(command, turn.folder, environment)
            except FileNotFoundError as error:
                raise Failure(f"`{error.filename}` was not found on the worker's machine.") from None
            self._turn_over.clear()
        try:
            words = driver.converse(process, turn, self)
        finally:
            self._turn_over.set()
            if not self._ended.is_set():
                process.stop(patience=SAVING_SECONDS)
        if words is None:
            process.stop()
            raise Failure(process.how_it_ended(driver.name))
        return well_formed(words)

    @property
    def has_ended(self) -> bool:
        return self._ended.is_set()

    def end(self) -> None:
        """From any thread. The client has gone when it returns."""
        with self._starting:
            self._ended.set()
        if self._process:
            if not self._turn_over.is_set():
                threading.Thread(target=self._process.interrupt, daemon=True).start()
                self._turn_over.wait(INTERRUPT_SECONDS)
            self._process.stop()

    def began(self, conversation_id: str) -> None:
        self._kept.change(conversation_id=conversation_id)
        if resume := self._setting.driver.resume:
            self._progress.opens_with(
                f"cd {shlex.quote(str(self._folder))} && {shlex.join([*resume, conversation_id])}"
            )

    def is_doing(self, what: str) -> None:
        self._progress.doing(what)

    def has_checklist(self, steps: list[tuple[str, str]]) -> None:
        self._progress.checklist(steps)

    def is_planning(self, planning: bool) -> None:
        self._kept.change(planning=planning)

    def ask(
        self, asked: list[Json], /, withdrawn: request.Reason = lambda: None, context: str = ""
    ) -> request.Answered | None:
        def ended() -> str | None:
            return ROUND_ENDED if self._ended.is_set() else withdrawn()

        body = text.fitting(well_formed(context), limits.BODY_BYTES)
        if answered := request.ask_in_round(self._round, asked, ended, body):
            self.answered += {each["post_id"] for each in answered.answers.values()}
        return answered
