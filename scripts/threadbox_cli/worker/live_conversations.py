"""Keeping each thread's client running between rounds, for a while and up to a number."""

import math
import os
import time
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, ExitStack, suppress
from typing import NamedTuple

import anyio
from anyio.abc import TaskGroup

from threadbox_cli.asking.prompts import Answered
from threadbox_cli.clients.driver import (
    Ask,
    Conversation,
    Driver,
    Event,
    Failure,
    Listener,
    NoRound,
    NotLoggedIn,
    Offers,
    Opening,
)
from threadbox_cli.machine import json_program, waiting_times
from threadbox_cli.machine.json_program import Exited, JsonProgram
from threadbox_cli.machine.tasks import background
from threadbox_cli.server import api
from threadbox_cli.worker.conversation_states import ConversationStates
from threadbox_cli.worker.thread_folder import ThreadFolder

IDLE_SECONDS = waiting_times.seconds("idle", 15 * 60)
MOST_IDLE = 6
INTERRUPT_SECONDS = 0.4
CHECK_SECONDS = 1.0
ASKING_SECONDS = 60
LATE_COMMANDS_SECONDS = 2.0

Talk = Callable[[Conversation], Awaitable[str]]
"""Takes a round's turns."""


class _OnlyOffers(NamedTuple):
    on_offer: Callable[[api.Menu], object]

    def tell(self, event: Event) -> None:
        if isinstance(event, Offers):
            self.on_offer(event.menu)

    def asking(self, ask: Ask) -> AbstractAsyncContextManager[Answered | None]:
        raise NoRound


class LiveConversations:
    def __init__(
        self,
        driver: Driver,
        command: tuple[str, ...],
        variables: dict[str, str],
        states: ConversationStates,
        tasks: TaskGroup,
    ) -> None:
        self._driver, self._command, self._variables, self._tasks = driver, command, variables, tasks
        self._states, self._first_start = states, anyio.Lock()
        self._live: dict[str, _Live] = {}
        """The one that had a turn last is last."""

    async def ask_what_it_offers(self, opening: Opening, on_offer: Callable[[api.Menu], object]) -> None:
        """In a conversation that gets no message. Whatever goes wrong there is left for a round to report."""
        command, environment = self._start_line(opening, {})
        with anyio.move_on_after(ASKING_SECONDS), suppress(Exception):
            async with AsyncExitStack() as stack:
                # Some clients set themselves up at their first start, and two at once would trip over that.
                async with self._first_start:
                    program = await stack.enter_async_context(
                        json_program.started(command, opening.folder, environment)
                    )
                    tasks = await stack.enter_async_context(background())
                    conversation = await self._driver.open(program, opening, _OnlyOffers(on_offer), tasks)
                if not conversation.menu.get("commands"):
                    await anyio.sleep(LATE_COMMANDS_SECONDS)

    def _start_line(self, opening: Opening, place: dict[str, str]) -> tuple[list[str], dict[str, str]]:
        # The agent's token takes the place of the person's, with which the client could allow itself anything.
        environment = {**self._driver.environment, **os.environ, **self._variables, **place, "THREADBOX_HOOKS": "off"}
        return [*self._driver.program, *self._command, *self._driver.arguments(opening)], environment

    async def talk(self, thread: ThreadFolder, opening: Opening, talk: Talk, listener: Listener) -> str:
        """If it is cancelled, the client has gone by the time that it returns."""
        live = self._live.get(thread.thread_id)
        if live and not live.can_go_on(opening):
            await live.close()
            live = None
        if live is None:
            async with self._first_start:
                command, environment = self._start_line(opening, {"THREADBOX_THREAD_ID": thread.thread_id})
            live = _Live(self._driver, opening, thread)
            self._tasks.start_soon(self._keep, live, thread, command, environment)
        self._live.pop(thread.thread_id, None)
        self._live[thread.thread_id] = live
        try:
            return await live.talk(talk, listener)
        finally:
            for surplus in [each for each in self._live.values() if each.is_idle][:-MOST_IDLE]:
                surplus.stop()

    async def close(self, thread_id: str) -> None:
        if live := self._live.get(thread_id):
            await live.close()

    async def _keep(self, live: "_Live", thread: ThreadFolder, command: list[str], environment: dict[str, str]) -> None:
        try:
            async with background() as tasks:
                tasks.start_soon(live.stop_with_the_worker)
                # It is only ever ended by `stop`, so that the client can save, and end what it started.
                with anyio.CancelScope(shield=True), self._states.present(thread.thread_id, is_a_round=False):
                    await live.run(command, environment)
        finally:
            if self._live.get(thread.thread_id) is live:
                del self._live[thread.thread_id]


class _Live:
    """One client process. As the driver's listener, it passes everything on to the round that has the turn."""

    def __init__(self, driver: Driver, opening: Opening, thread: ThreadFolder) -> None:
        self._thread = thread
        self._driver, self._folder, self._opening = driver, opening.folder, opening
        self._to_do, self._talks = anyio.create_memory_object_stream[Talk](math.inf)
        self._outcomes, self._said = anyio.create_memory_object_stream[str | Exception](math.inf)
        self._stopping, self._has_gone = anyio.Event(), anyio.Event()
        self._listener: Listener | None = None
        self._idle_since = time.monotonic()
        self._program: JsonProgram | None = None
        self._conversation: Conversation | None = None

    @property
    def is_idle(self) -> bool:
        return self._listener is None and not self._stopping.is_set()

    def can_go_on(self, opening: Opening) -> bool:
        is_there = self.is_idle and self._program is not None and self._program.is_running
        goes_on = opening.conversation_id is not None and opening.rewind_before is None
        only_at_start = self._driver.start_only_modes
        goes_on &= only_at_start & {opening.mode} == only_at_start & {self._opening.mode}
        is_the_same = goes_on and opening.folder == self._folder and self._has_its_folder()
        return bool(is_there and is_the_same and self._conversation and not self._conversation.went_on_elsewhere())

    def _has_its_folder(self) -> bool:
        """A process stays in a folder that has been deleted, even if another is made under its name."""
        with suppress(OSError):
            return os.path.samestat(os.fstat(self._held_folder), self._folder.stat())
        return False

    async def talk(self, talk: Talk, listener: Listener) -> str:
        self._listener = listener
        try:
            self._to_do.send_nowait(talk)
            outcome = await self._said.receive()
        except anyio.get_cancelled_exc_class():
            await self.close()
            raise
        finally:
            self._listener, self._idle_since = None, time.monotonic()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def stop(self) -> None:
        self._stopping.set()

    async def close(self) -> None:
        self.stop()
        with anyio.CancelScope(shield=True):
            await self._has_gone.wait()

    async def stop_with_the_worker(self) -> None:
        try:
            await anyio.sleep_forever()
        finally:
            self.stop()

    async def run(self, command: list[str], environment: dict[str, str]) -> None:
        ending: Exception = Failure(f"{self._driver.name} was stopped.")
        try:
            with self._thread.held(), ExitStack() as held:
                self._held_folder = os.open(self._folder, os.O_RDONLY)
                held.callback(os.close, self._held_folder)
                async with json_program.started(command, self._folder, environment) as self._program:
                    await self._until_stopped(self._program)
        except FileNotFoundError as error:
            ending = Failure(f"`{error.filename}` was not found on the worker's machine.")
        except Exception as error:
            ending = error
        finally:
            self.stop()
            self._outcomes.send_nowait(ending)
            self._has_gone.set()

    async def _until_stopped(self, program: JsonProgram) -> None:
        try:
            async with background() as tasks:
                tasks.start_soon(self._take_turns, program, tasks)
                await self._stopping.wait()
                if self._listener:
                    program.patience = json_program.TIDYING_SECONDS
                if self._listener and self._conversation:
                    with anyio.move_on_after(INTERRUPT_SECONDS):
                        await self._conversation.interrupt()
                        await self._said.receive()
        except Exited:
            raise Failure(await program.how_it_ended(self._driver.name)) from None

    async def _take_turns(self, program: JsonProgram, tasks: TaskGroup) -> None:
        self._conversation = await self._driver.open(program, self._opening, self, tasks)
        while not self._stopping.is_set():
            talk = None
            with anyio.move_on_after(CHECK_SECONDS):
                talk = await self._talks.receive()
            if self._listener is None:
                if (
                    time.monotonic() - self._idle_since > IDLE_SECONDS
                    or self._thread.is_wanted()
                    or not program.is_running
                ):
                    self.stop()
            elif talk and not self._stopping.is_set():
                try:
                    self._outcomes.send_nowait(await talk(self._conversation))
                except NotLoggedIn:
                    raise
                except Failure as failure:
                    self._outcomes.send_nowait(failure)

    def tell(self, event: Event) -> None:
        if self._listener:
            self._listener.tell(event)

    def asking(self, ask: Ask) -> AbstractAsyncContextManager[Answered | None]:
        if self._listener is None or self._stopping.is_set():
            raise NoRound
        return self._listener.asking(ask)
