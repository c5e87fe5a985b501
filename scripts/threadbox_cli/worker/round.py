"""Holding a round while it is worked on, asking its person, and leaving it well however it ends."""

import errno
import time
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

import anyio
import click
from anyio.abc import TaskGroup

from threadbox.common import limits, text
from threadbox.common.unicode import well_formed
from threadbox_cli.asking.prompts import Answered
from threadbox_cli.asking.request import Request, in_thread
from threadbox_cli.clients.driver import Ask, Failure, NoRound
from threadbox_cli.machine.log import say
from threadbox_cli.machine.notes import Json
from threadbox_cli.machine.tasks import background
from threadbox_cli.repository.git import GitFailed
from threadbox_cli.server import api
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import FOR_EVER, Refused, Unreachable
from threadbox_cli.server.lookout import Lookout, Socket
from threadbox_cli.worker.reply import Delivery, Reply
from threadbox_cli.worker.thread_folder import ThreadFolder

CHECK_SECONDS = 1.0
QUICK_SECONDS = 0.5
LEAVING_SECONDS = 2.0
"""How long a worker that is stopping waits for the server."""


class Round:
    def __init__(
        self,
        agent: AsyncClient,
        claimed: api.RoundView,
        thread: ThreadFolder,
        lease_seconds: int,
        workers_tasks: TaskGroup,
        on_waiting: Callable[[], object],
    ) -> None:
        self.agent, self.claimed, self.thread, self.id = agent, claimed, thread, claimed["round_id"]
        self.follows_a_cut = thread.facts.round_id is not None
        self.answered: list[str] = []
        """The posts whose answers the agent has been given."""
        self._renewal, self._workers_tasks, self._on_waiting = lease_seconds / 4, workers_tasks, on_waiting
        self._delivery, self._open_requests = Delivery(agent, thread), 0
        self._refusal: Refused | None = None
        self._is_over, self.has_news = anyio.Event(), anyio.Event()
        self.now: api.RoundNow | None = None
        """What its person last wanted of it."""

    @property
    def is_ending(self) -> bool:
        return self.tasks.cancel_scope.cancel_called

    @property
    def is_waiting(self) -> bool:
        """For its person."""
        return self._open_requests > 0

    def end_with(
        self, body: str, *, failed: bool = False, facts: Json | None = None, resets_at: str | None = None
    ) -> Reply:
        """From here on the work is not done again, whatever becomes of this process."""
        self._delivery.keep(reply := Reply(self.id, body, failed, facts=facts or {}, resets_at=resets_at))
        return reply

    def amend(self, reply: Reply) -> None:
        self._delivery.keep(reply)

    async def run(self, work: Callable[["Round"], Awaitable[None]]) -> None:
        """`work` calls `end_with`. It is cancelled if the round ends on the server first."""
        try:
            await self._while_held(work)
            if self._refusal and self._refusal.code == "unauthenticated":
                raise self._refusal
            if self._refusal and not self._delivery.reply:
                say(f"Left a round. {self._refusal.message}")
                if self._refusal.code != "round_over":
                    self.end_with(f"Threadbox refused the worker. {self._refusal.message}", failed=True)
            await self._delivery.post()
        except anyio.get_cancelled_exc_class():
            with anyio.move_on_after(LEAVING_SECONDS, shield=True), suppress(click.ClickException):
                await (self._delivery.post() if self._delivery.reply else give_back(self.agent, self.id))
            raise

    async def _while_held(self, work: Callable[["Round"], Awaitable[None]]) -> None:
        try:
            async with background() as self.tasks:
                self._socket = Socket(self.agent, api.open_socket(thread_ids=[self.thread.thread_id]), self.tasks)
                self.tasks.start_soon(self._hold)
                # A plain command needs no folder, and so works where none can be written.
                with suppress(OSError):
                    self.thread.change(round_id=self.id)
                await work(self)
        except Refused as refusal:
            self._refusal = refusal
        except Exception as error:
            # One thread's trouble must reach its person, and leave the other threads running.
            if not self._delivery.reply:
                self.end_with(in_words(error), failed=True)
        finally:
            self._is_over.set()

    async def _hold(self) -> None:
        """However long the server is away, since only the server can end a round."""
        extended_at, lookout = time.monotonic(), Lookout(self._socket, longest_pause=CHECK_SECONDS)
        # Quick work needs no socket.
        await anyio.sleep(min(QUICK_SECONDS, self._renewal))
        while True:
            lookout.look_again_in(extended_at + self._renewal - time.monotonic())
            await lookout.wait()
            try:
                if not (await self.look())["is_running"] or time.monotonic() - extended_at >= self._renewal:
                    await self.agent.call(api.extend_work(round_id=self.id))
                    extended_at = time.monotonic()
            except Unreachable:
                await anyio.sleep(min(CHECK_SECONDS, self._renewal))
                lookout.look_again_in(0)

    async def look(self, patience: float = 0, *, with_origin: bool | None = None) -> api.RoundNow:
        now = await self.agent.call(api.get_round(round_id=self.id, with_origin=with_origin), patience)
        # Answers can overtake each other.
        if self.now is None or now["mode_version"] >= self.now["mode_version"]:
            self.now = now
            self.has_news.set()
            self.has_news = anyio.Event()
        return now

    @asynccontextmanager
    async def asking(self, ask: Ask) -> AsyncIterator[Answered | None]:
        """As a driver's listener does it."""
        body = text.fitting(well_formed(ask.context[: limits.BODY_BYTES]), limits.BODY_BYTES)
        post = in_thread(self.agent, self.thread.thread_id, body)
        request = Request(self.agent, ask.questions, post, self.id, ask.optional)
        self._count_requests(1)
        try:
            answered = await request.wait(lambda thread_id: self._socket)
        except Refused as refusal:
            self._refusal = self._refusal or refusal
            self.tasks.cancel_scope.cancel()
            # The client hears nothing until it has been stopped, or it would go on to something else.
            await self._is_over.wait()
            raise NoRound from None
        except anyio.get_cancelled_exc_class():
            if not self.is_ending:
                self._workers_tasks.start_soon(request.withdraw, "The agent no longer waits for it.", FOR_EVER)
            raise
        finally:
            self._count_requests(-1)
        if self.is_ending:
            raise NoRound
        yield answered
        self.answered += request.answered.post_ids
        self._workers_tasks.start_soon(request.confirm, FOR_EVER)

    def _count_requests(self, change: int) -> None:
        self._open_requests += change
        self._on_waiting()


def in_words(error: Exception) -> str:
    if isinstance(error, Failure):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk of the worker's machine is full. Make room there, and then retry."
    if not isinstance(error, OSError | GitFailed):
        say("".join(traceback.format_tb(error.__traceback__)))
    return f"The worker could not do this: {str(error) or type(error).__name__}"


async def give_back(agent: AsyncClient, round_id: str, patience: float = 0) -> None:
    """So that its input need not wait for the lease, and nothing that it asked stays open."""
    with suppress(Refused):
        await agent.call(api.extend_work(round_id=round_id, give_back=True), patience)
