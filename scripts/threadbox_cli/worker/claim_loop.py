"""Claiming the threads that are this worker's, and running several at once."""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from typing import IO

from threadbox_cli.server.client import Refused, persistently
from threadbox_cli.server.lookout import Lookout
from threadbox_cli.terminal.connection import Json
from threadbox_cli.worker.conversation_round import ConversationRound
from threadbox_cli.worker.folders import folder_for
from threadbox_cli.worker.lease import give_back
from threadbox_cli.worker.options import Setting
from threadbox_cli.worker.thread_folder import Kept

GIVEN_BACK_SECONDS = 1.1


class Jobs:
    def __init__(self, setting: Setting, most: int) -> None:
        self._setting, self._agent, self._most = setting, setting.agent, most
        self._running: list[Future[None]] = []
        self._stopping = threading.Event()

    def run(self) -> None:
        self._give_back_dead_rounds()
        with ThreadPoolExecutor(self._most) as pool, Lookout(self._agent, work=True) as lookout:
            try:
                while True:
                    for ended in [each for each in self._running if each.done()]:
                        self._running.remove(ended)
                        ended.result()
                    if len(self._running) < self._most and (job := persistently(partial(self._start_one, pool))):
                        job.add_done_callback(lambda _: lookout.look_now())
                        self._running.append(job)
                        lookout.expect_news()
                    else:
                        lookout.found_no_work()
                        lookout.wait()
            finally:
                self._stopping.set()

    def _give_back_dead_rounds(self) -> None:
        given_back = False
        for folder in self._setting.threads_folder.glob("*/"):
            kept = Kept(folder.parent, folder.name)
            if (round_id := kept.facts.round_id) and (lock := kept.lock()):
                with lock:
                    given_back |= give_back(self._agent, round_id)
        if given_back:
            time.sleep(GIVEN_BACK_SECONDS)

    def _start_one(self, pool: ThreadPoolExecutor) -> Future[None] | None:
        served_by_any = cache(self._served_by_any)
        for offer in self._agent.each("/api/work"):
            kept = Kept(self._setting.threads_folder, offer["thread_id"])
            project_id = kept.facts.project_id or (offer["project"] or {}).get("id")
            folder = folder_for(self._setting.folders, kept.facts.folder, project_id)
            if (folder is None and project_id in served_by_any()) or (lock := kept.lock()) is None:
                continue
            if claimed := self._claim(offer):
                round = ConversationRound(self._setting, claimed, kept, folder, self._stopping)
                return pool.submit(_run, round, lock)
            lock.close()
        return None

    def _served_by_any(self) -> set[str]:
        return {project["id"] for worker in self._agent.each("/api/workers") for project in worker["projects"]}

    def _claim(self, offer: Json) -> Json | None:
        wanted = {"thread_id": offer["thread_id"], "lease_seconds": self._setting.lease_seconds}
        try:
            claimed: Json | None = self._agent.command("/api/work/claim", patient=True, **wanted)["round"]
        except Refused as refusal:
            if refusal.code == "unauthenticated":
                raise
            return None
        return claimed


def _run(round: ConversationRound, lock: IO[bytes]) -> None:
    with lock:
        round.run()
