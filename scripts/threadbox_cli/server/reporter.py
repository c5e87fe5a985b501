"""Telling Threadbox what state conversations are in, whenever one changes and often enough to be believed."""

import time
from collections.abc import Callable
from contextlib import suppress
from itertools import islice

import anyio

from threadbox.common import limits
from threadbox_cli.server import api
from threadbox_cli.server.agents import MACHINE
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import Refused, Unreachable
from threadbox_cli.server.request import Request

HEARTBEAT_SECONDS = 120
CHECK_SECONDS = 2.0


def farewell(name: str) -> Request[api.ConversationsReported]:
    return api.report_conversations(reporter=name, machine=MACHINE, online_seconds=0)


class Reporter:
    def __init__(self, agent: AsyncClient, name: str, on_opened: Callable[[str], object] = lambda id: None) -> None:
        self._agent, self._name, self._on_opened = agent, name, on_opened
        self._unsent: dict[str, tuple[api.ConversationArguments, float]] = {}
        self._live, self._opened, self._is_due = set[str](), list[str](), anyio.Event()
        self.has_reported = False

    @property
    def is_up_to_date(self) -> bool:
        return not (self._unsent or self._opened)

    def note(self, conversation: api.ConversationArguments, since: float | None = None) -> None:
        self._unsent[conversation["id"]] = conversation, since or time.time()
        (self._live.discard if conversation["state"] == "ended" else self._live.add)(conversation["id"])
        self.report_now()

    def report_now(self) -> None:
        self._is_due.set()

    async def run(self) -> None:
        """Until its agent is revoked. It goes by the wall clock, which alone goes on while a laptop sleeps."""
        reported_at = 0.0
        while True:
            with anyio.move_on_after(CHECK_SECONDS):
                await self._is_due.wait()
            needs_a_beat = self._live and abs(time.time() - reported_at) > HEARTBEAT_SECONDS
            if self._is_due.is_set() or needs_a_beat or not self.is_up_to_date:
                self._is_due = anyio.Event()
                with suppress(Unreachable):
                    await self._report()
                    reported_at = time.time()

    async def _report(self) -> None:
        sent, now, self.has_reported = dict(islice(self._unsent.items(), limits.CONVERSATIONS)), time.time(), True
        changed: list[api.ConversationArguments] = [
            {**each, "seconds": max(0, int(now - since))} for each, since in sent.values()
        ]
        report = api.report_conversations(
            reporter=self._name, machine=MACHINE, conversations=changed, opened=self._opened
        )
        try:
            self._opened = (await self._agent.call(report))["wanted"]
        except Refused as refusal:
            if refusal.code == "unauthenticated":
                raise
            self._opened = []
        self._unsent = {id: each for id, each in self._unsent.items() if sent.get(id) is not each}
        for conversation_id in self._opened:
            self._on_opened(conversation_id)
            self.report_now()
