"""Claiming the threads that are this worker's, and running several at once."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Protocol

from anyio.abc import TaskGroup

from threadbox_cli.machine.awake import Awake
from threadbox_cli.machine.tasks import background
from threadbox_cli.server import api
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import FOR_EVER, Refused
from threadbox_cli.server.lookout import Lookout, Socket
from threadbox_cli.worker import conversation_states
from threadbox_cli.worker.command_round import PlainCommand
from threadbox_cli.worker.conversations import Conversations
from threadbox_cli.worker.errands.running import only_reads
from threadbox_cli.worker.options import Options
from threadbox_cli.worker.presence import Presence
from threadbox_cli.worker.reply import Delivery
from threadbox_cli.worker.round import Round, give_back
from threadbox_cli.worker.thread_folder import InUse, ThreadFolder, ThreadFolders
from threadbox_cli.worker.workshop import Workshop

FOLDER_SECONDS = 2.0
MOST_WAITING = 10
"""Rounds that wait for a person take no job. Each still has a process, and so they are bounded too."""


class Way(Protocol):
    """Of working: by a plain command, or by conversations with a client."""

    async def takes(self, offer: api.WorkView, thread: ThreadFolder) -> bool: ...

    def take_turn(self, offer: api.WorkView, thread: ThreadFolder, hold: ExitStack) -> str | None:
        """If another thread is at work in its folder, returns that one's id."""

    async def work(self, round: Round) -> None: ...

    async def run_errand(self, errand: api.OfferedErrand, thread: ThreadFolder) -> None: ...

    async def catch_up(self, thread: ThreadFolder) -> None:
        """Records and reports what a round that was cut short has changed."""

    async def keep_up(self, on_done: Callable[[], object]) -> None:
        """Runs for as long as the worker does."""


async def work(agent: AsyncClient, me: api.ProfileView, options: Options) -> None:
    """Until it is cancelled, or its agent is revoked."""
    presence = Presence(agent, options)
    async with presence.online() as project_ids, conversation_states.reported(agent) as states, background() as tasks:
        threads = ThreadFolders(options.data.conversations / me["id"])
        way: Way = PlainCommand(me, options)
        if options.driver:
            way = Conversations(Workshop(agent, me, options, threads, presence, project_ids, states, tasks))
        await _ClaimLoop(agent, threads, options, way, presence, tasks).run()


class _ClaimLoop:
    def __init__(
        self,
        agent: AsyncClient,
        threads: ThreadFolders,
        options: Options,
        way: Way,
        presence: Presence,
        tasks: TaskGroup,
    ) -> None:
        self._presence, self._held_up = presence, dict[str, str]()
        self._agent, self._threads, self._options, self._way, self._tasks = agent, threads, options, way, tasks
        self._lookout, self._awake = Lookout(Socket(agent, api.open_socket(work=True), tasks)), Awake()
        self._rounds: dict[str, Round] = {}
        self._errands: set[str] = set()

    async def run(self) -> None:
        for thread in self._threads:
            with suppress(InUse, OSError), thread.held():
                await Delivery(self._agent, thread).post()
                await self._way.catch_up(thread)
                if round_id := thread.facts.round_id:
                    await give_back(self._agent, round_id, FOR_EVER)
        self._tasks.start_soon(self._way.keep_up, self._changed)
        while True:
            if await self._start_one():
                self._lookout.expect_news()
            else:
                await self._presence.say_held_up(self._held_up)
                self._lookout.found_no_work()
                # Another worker's round ends with no nudge for this one.
                if not self._rounds.keys() >= set(self._held_up.values()):
                    self._lookout.look_again_in(FOLDER_SECONDS)
                await self._lookout.wait()

    @property
    def _busy(self) -> int:
        return sum(not each.is_waiting for each in self._rounds.values())

    @property
    def _has_room(self) -> bool:
        return self._busy < self._options.jobs and len(self._rounds) < self._options.jobs + MOST_WAITING

    async def _start_one(self) -> bool:
        self._held_up, offers = {}, await self._agent.items(api.list_work(), FOR_EVER)
        # An errand takes no job. It goes before its thread's next round, which would change what it was asked about.
        has_errand = {offer["thread_id"] for offer in offers if await self._start_errand(offer)}
        for offer in (each for each in offers if self._has_room and not each["errand"]):
            # After a sleep, this worker's own rounds are on offer until they have been taken up again.
            thread = self._threads[offer["thread_id"]]
            if thread.is_busy or thread.thread_id in has_errand or not await self._way.takes(offer, thread):
                continue
            with suppress(InUse), ExitStack() as hold:
                hold.enter_context(thread.busy())
                # Where the folder cannot be made, the round says why.
                with suppress(OSError):
                    hold.enter_context(thread.held())
                    if holder := self._way.take_turn(offer, thread, hold):
                        self._held_up[thread.thread_id] = holder
                        continue
                # A worker that died here may have finished this very input.
                await Delivery(self._agent, thread).post()
                if claimed := await self._claim(thread.thread_id):
                    lease = self._options.lease_seconds
                    self._rounds[thread.thread_id] = Round(
                        self._agent, claimed, thread, lease, self._tasks, self._changed
                    )
                    self._tasks.start_soon(self._run, thread.thread_id, hold.pop_all().close)
                    self._awake.set(True)
                    return True
        return False

    async def _start_errand(self, offer: api.WorkView) -> bool:
        """Returns whether the offer is an errand for this worker, even if it cannot start yet."""
        errand, thread = offer["errand"], self._threads[offer["thread_id"]]
        if errand is None or not await self._way.takes(offer, thread):
            return False
        with suppress(InUse, OSError), ExitStack() as hold:
            if errand["errand_id"] not in self._errands:
                hold.enter_context(thread.held())
                if not only_reads(errand["kind"]):
                    hold.enter_context(thread.busy())
                self._errands.add(errand["errand_id"])
                self._tasks.start_soon(self._run_errand, errand, thread, hold.pop_all())
                self._awake.set(True)
        return True

    async def _run_errand(self, errand: api.OfferedErrand, thread: ThreadFolder, hold: ExitStack) -> None:
        try:
            with hold:
                await self._way.run_errand(errand, thread)
        finally:
            self._errands.remove(errand["errand_id"])
            self._changed()

    async def _claim(self, thread_id: str) -> api.RoundView | None:
        claim = api.claim_work(thread_id=thread_id, lease_seconds=self._options.lease_seconds).with_id()
        try:
            claimed = await self._agent.call(claim, FOR_EVER)
            if claimed["round"] and claimed["replayed"]:
                # It may have been cancelled since the first answer was lost.
                await self._agent.call(api.extend_work(round_id=claimed["round"]["round_id"]), FOR_EVER)
            return claimed["round"]
        except Refused as refusal:
            if refusal.code == "unauthenticated":
                raise
            return None

    async def _run(self, thread_id: str, let_go: Callable[[], object]) -> None:
        try:
            await self._rounds[thread_id].run(self._way.work)
            await self._way.catch_up(self._threads[thread_id])
        finally:
            let_go()
            del self._rounds[thread_id]
            self._changed()

    def _changed(self) -> None:
        self._awake.set(self._busy > 0 or bool(self._errands))
        self._lookout.socket.nudge()
