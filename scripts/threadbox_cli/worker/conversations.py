"""The way of working of a worker that drives a client: which threads it takes, and what it does around a round."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial

import anyio

from threadbox_cli.clients.driver import Failure, Opening
from threadbox_cli.machine import waiting_times
from threadbox_cli.machine.tasks import background
from threadbox_cli.repository.git import GitFailed
from threadbox_cli.server import api
from threadbox_cli.server.client import FOR_EVER
from threadbox_cli.worker.changes import reporting
from threadbox_cli.worker.changes.upkeep import Upkeep
from threadbox_cli.worker.conversation_round import ConversationRound
from threadbox_cli.worker.errands import running
from threadbox_cli.worker.folder_turns import take_turn
from threadbox_cli.worker.folders import Folder, folder_for
from threadbox_cli.worker.round import Round
from threadbox_cli.worker.thread_folder import ThreadFolder
from threadbox_cli.worker.workshop import Workshop


class Conversations:
    def __init__(self, shop: Workshop) -> None:
        self._shop, self._upkeep = shop, Upkeep(shop)
        self._chosen: dict[str, tuple[Folder | None, str | None]] = {}

    async def keep_up(self, on_done: Callable[[], object]) -> None:
        async with background() as tasks:
            tasks.start_soon(self._ask_what_the_client_offers)
            await self._upkeep.run(on_done)

    async def _ask_what_the_client_offers(self) -> None:
        """In each folder, since commands and settings differ. So the person can choose before any round."""
        shop = self._shop
        await anyio.sleep(waiting_times.seconds("offers", 0))
        for folder in shop.folders:
            opening = Opening(folder.path, None, folder.path, shop.private)
            await shop.live.ask_what_it_offers(opening, partial(self._offer, folder.name))

    def _offer(self, project: str, menu: api.Menu) -> None:
        self._shop.presence.offer(project, self._shop.offered(menu))

    async def takes(self, offer: api.WorkView, thread: ThreadFolder) -> bool:
        """Not if it is in a project that only another worker serves, or an errand for files that are elsewhere."""
        facts, files = thread.facts, self._shop.files_of(thread)
        if errand := offer["errand"]:
            return errand["keeper"] == files.history.keeper and self._shop.serves(files)
        project_id = facts.project_id or (offer["project"]["id"] if offer["project"] else None)
        if (folder := folder_for(self._shop.folders, facts.folder, project_id)) is None:
            workers = await self._shop.agent.items(api.list_workers(), FOR_EVER)
            if any(project["id"] == project_id for worker in workers for project in worker["projects"]):
                return False
        self._chosen[thread.thread_id] = folder, offer["delegated_from"]
        return True

    def take_turn(self, offer: api.WorkView, thread: ThreadFolder, hold: ExitStack) -> str | None:
        folder, delegated_from = self._chosen[thread.thread_id]
        if folder is None or not self._shop.is_shared(folder, thread, delegated_from):
            return None
        return take_turn(folder.path, thread.thread_id, delegated_from, hold)

    async def work(self, round: Round) -> None:
        folder, delegated_from = self._chosen.pop(round.thread.thread_id)
        with ExitStack() as hold, self._shop.states.present(round.thread.thread_id, is_a_round=True):
            await ConversationRound(self._shop, round, delegated_from).run(folder, hold)

    async def run_errand(self, errand: api.OfferedErrand, thread: ThreadFolder) -> None:
        await running.run(self._shop, self._shop.files_of(thread), errand)
        self._upkeep.soon()

    async def catch_up(self, thread: ThreadFolder) -> None:
        files = self._shop.files_of(thread)
        with suppress(GitFailed, OSError, Failure):
            await files.end_round()
            # An errand that was under way reports once it has been taken up again.
            if not (files.history.is_reported or files.history.plan):
                await reporting.report(self._shop.agent, files)
        self._upkeep.soon()
