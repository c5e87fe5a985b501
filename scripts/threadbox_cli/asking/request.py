"""Keeping a stopped client's questions in the inbox for exactly as long as that client waits for their answers."""

import math
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import anyio
import click

from threadbox.common import ids
from threadbox_cli.asking import prompts
from threadbox_cli.asking.prompts import Answered
from threadbox_cli.machine import waiting_times
from threadbox_cli.server import api
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import Refused, Retries, Unreachable
from threadbox_cli.server.lookout import NET_SECONDS, Lookout, Socket

LEASE_SECONDS = int(waiting_times.seconds("lease", 60))
RENEWAL_SECONDS = LEASE_SECONDS / 3 + 1
"""Just over the third of a lease before which the server does not renew it."""
RETRY_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 2.0
UNDO_SECONDS = waiting_times.seconds("undo", 15)

Post = Callable[[list[api.QuestionArguments], str], Awaitable[str]]
"""Posts the questions under a request id, and returns the post's id. A retry must be the same in every argument."""


def in_thread(agent: AsyncClient, thread_id: str, body: str = "") -> Post:
    async def post(questions: list[api.QuestionArguments], request_id: str) -> str:
        request = api.create_post(thread_id=thread_id, body=body, questions=questions, request_id=request_id)
        return (await agent.call(request))["post"]["post_id"]

    return post


class Request:
    """With a round, it is open for as long as that round can go on. Without, for as long as its lease is renewed."""

    def __init__(
        self,
        agent: AsyncClient,
        questions: list[api.QuestionArguments],
        post: Post,
        round_id: str | None = None,
        optional: frozenset[str] = frozenset(),
    ) -> None:
        """`optional` are the keys of questions that are withdrawn once the others, and at least one, have ended."""
        self._optional = optional
        self._agent, self._unsettled, self._post, self._round_id = agent, questions, post, round_id
        self._request_id: str | None = None
        self._post_id: str | None = None
        self.answered = Answered()

    async def wait(self, socket_for: Callable[[str], Socket], patience: float = math.inf) -> Answered | None:
        """None if the person dismissed it. `patience` is how long to try a server that has not taken the questions."""
        while self._unsettled:
            retries = Retries(patience)
            while not self._post_id:
                try:
                    await self._post_questions()
                except Unreachable as error:
                    await anyio.sleep(min(retries.pause_after(error), RETRY_SECONDS))
            place = ids.parse_post_id(self._post_id)
            assert place
            states = await self._until_none_is_open(socket_for(place[0]))
            # The lease ran out while this machine slept or was offline. The client still waits, so it is asked again.
            self._unsettled = [each for each in self._unsettled if states.get(each.get("key") or "") == "expired"]
            self._post_id = self._request_id = None
        return self.answered if self.answered.answers else None

    async def confirm(self, patience: float) -> None:
        """Once the client has the answers, and not before: only then does the thread show them as received."""
        with suppress(click.ClickException):
            for post_id in self.answered.post_ids:
                await self._agent.call(api.keep_asking(post_id=post_id), patience)

    async def withdraw(self, reason: str, patience: float) -> None:
        """If the server cannot be told, the end of the lease or of the round does it."""
        with suppress(click.ClickException):
            if self._request_id and not self._post_id:
                # The post's answer was lost. Repeating it finds the post, if there is one.
                await self._post_questions()
            if self._post_id:
                with suppress(Refused):
                    await self._agent.call(api.close_question(post_id=self._post_id, reason=reason), patience)
                await self._look()

    async def _post_questions(self) -> None:
        self._request_id = self._request_id or secrets.token_hex(16)
        try:
            self._post_id = await self._post(self._bound(), self._request_id)
        except Refused as refusal:
            if refusal.code not in ("too_large", "validation_error"):
                raise
            self._unsettled = [prompts.only_in_the_terminal(f"Threadbox could not take it ({refusal.message})")]
            self._post_id = await self._post(self._bound(), self._request_id)

    def _bound(self) -> list[api.QuestionArguments]:
        if self._round_id:
            return [{**each, "round_id": self._round_id} for each in self._unsettled]
        return [{**each, "lease_seconds": LEASE_SECONDS} for each in self._unsettled]

    async def _until_none_is_open(self, socket: Socket) -> dict[str, str]:
        net_seconds = NET_SECONDS if self._round_id else RENEWAL_SECONDS
        lookout = Lookout(socket, net_seconds=net_seconds, longest_pause=LONGEST_PAUSE_SECONDS)
        closed_at: float | None = None
        while True:
            try:
                asked = await self._look()
                states: dict[str, str] = {each["key"]: each["state"] for each in asked["questions"]}
                if "open" not in states.values():
                    return states
                still_open = {key for key, state in states.items() if state == "open"}
                if still_open <= self._optional and len(still_open) < len(states):
                    await self.withdraw("It was optional, and the agent has gone on.", RETRY_SECONDS)
                    return states
                closed_at = (closed_at or time.monotonic()) if asked["closed"] else None
                if closed_at and time.monotonic() - closed_at > UNDO_SECONDS:
                    await self.withdraw("The thread was closed, so this is left to the terminal.", RETRY_SECONDS)
                    return {}
                lookout.look_again_in(RETRY_SECONDS if closed_at else None)
            except Unreachable:
                lookout.look_again_in(RETRY_SECONDS)
            await lookout.wait()

    async def _look(self) -> api.StillAsking:
        assert self._post_id
        asked = await self._agent.call(api.keep_asking(post_id=self._post_id, peek=True))
        self.answered.answers |= {each["key"]: each for each in asked["answers"]}
        self.answered.unread_reply = asked["unread_reply"]
        return asked
