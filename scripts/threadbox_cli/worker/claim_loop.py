"""Claiming the threads that are this worker's, and running several at once."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Protocol
from weakref import WeakValueDictionary

from anyio.abc import TaskGroup

from threadbox_cli.machine.awake import Awake
from threadbox_cli.machine.tasks import background
from threadbox_cli.server import api
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import FOR_EVER, Refused
from threadbox_cli.server.lookout import Lookout, Socket
from threadbox_cli.worker.command_round import PlainCommand
from threadbox_cli.worker.conversation_round import Conversations
from threadbox_cli.worker.options import Options
from threadbox_cli.worker.presence import Presence
from threadbox_cli.worker.reply import Delivery
from threadbox_cli.worker.round import Round, give_back
from threadbox_cli.worker.thread_folder import InUse, ThreadFolder

FOLDER_SECONDS = 2.0
MOST_WAITING = 10
"""Rounds that wait for a person take no job. Each still has a process, and so they are bounded too."""


class Way(Protocol):
    """Of working: by a plain command, or by conversations with a client."""

    async def takes(self, offer: api.WorkView, thread: ThreadFolder) -> bool: ...

    def take_turn(self, offer: api.WorkView, thread: ThreadFolder, hold: ExitStack) -> str | None:
        """If another thread is at work in its folder, returns that one's id."""

    async def work(self, round: Round) -> None: ...


async def work(agent: AsyncClient, me: api.ProfileView, options: Options) -> None:
    """Until it is cancelled, or its agent is revoked."""
    presence = Presence(agent, options)
    async with presence.online() as project_ids, background() as tasks:
        way = Conversations(agent, me, options, project_ids, tasks) if options.driver else PlainCommand(me, options)
        await _ClaimLoop(agent, options.data.conversations / me["id"], options, way, presence, tasks).run()


class _ClaimLoop:
    def __init__(
        self, agent: AsyncClient, folder: Path, options: Options, way: Way, presence: Presence, tasks: TaskGroup
    ) -> None:
        self._presence, self._held_up = presence, dict[str, str]()
        self._agent, self._folder, self._options, self._way, self._tasks = agent, folder, options, way, tasks
        self._lookout, self._awake = Lookout(Socket(agent, api.open_socket(work=True), tasks)), Awake()
        self._threads = WeakValueDictionary[str, ThreadFolder]()
        self._rounds: dict[str, Round] = {}

    async def run(self) -> None:
        for path in self._folder.glob("*/"):
            thread = self._thread(path.name)
            if thread.facts.round_id or thread.unposted_reply.path.exists():
                with suppress(InUse, OSError), thread.held():
                    await Delivery(self._agent, thread).post()
                    if round_id := thread.facts.round_id:
                        await give_back(self._agent, round_id, FOR_EVER)
        while True:
            if self._has_room and await self._start_one():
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

    def _thread(self, thread_id: str) -> ThreadFolder:
        return self._threads.setdefault(thread_id, ThreadFolder(self._folder / thread_id))

    async def _start_one(self) -> bool:
        self._held_up = {}
        for offer in await self._agent.items(api.list_work(), FOR_EVER):
            # After a sleep, this worker's own rounds are on offer until they have been taken up again.
            thread = self._thread(offer["thread_id"])
            if thread.thread_id in self._rounds or not await self._way.takes(offer, thread):
                continue
            with suppress(InUse), ExitStack() as hold:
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
        finally:
            let_go()
            del self._rounds[thread_id]
            self._changed()

    def _changed(self) -> None:
        self._awake.set(self._busy > 0)
        if self._has_room:
            self._lookout.socket.nudge()
