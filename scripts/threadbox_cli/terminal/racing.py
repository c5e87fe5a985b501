"""Asking in the inbox what a client's terminal is asking too. The first answer wins."""

import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import cache

import anyio
import click

from threadbox_cli.asking.prompts import Answered
from threadbox_cli.asking.request import Post, Request, in_thread
from threadbox_cli.machine.tasks import background
from threadbox_cli.server import api
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import Client
from threadbox_cli.server.lookout import Socket
from threadbox_cli.terminal.connection import Round
from threadbox_cli.terminal.conversation import Conversation
from threadbox_cli.terminal.outbox import send_message

REQUEST_TIMEOUT_SECONDS = 8.0
TICK_SECONDS = 0.1
LEAVING_SECONDS = 3.0
ANSWERED_IN_THE_TERMINAL = "It was answered in the terminal."
CONVERSATION_ENDED = "The conversation has ended."
TOO_LATE = "Your answer came too late and had no effect."
UNREAD_REPLY = "Your person also wrote to you in Threadbox. Call its wait_for_reply tool now, and act on the result."

Reason = Callable[[], str | None]
"""Says why the client no longer waits, once that is so."""


@asynccontextmanager
async def race(
    conversation: Conversation,
    questions: list[api.QuestionArguments],
    ended: Reason,
    *,
    grace: float,
    patience: float = math.inf,
) -> AsyncIterator[Answered | None]:
    """The block hands the answers to the client. None leaves the matter to it, as if Threadbox were not there."""
    round = Round.current()
    access = round or conversation.connection
    agent = AsyncClient.at(access.url, access.token, REQUEST_TIMEOUT_SECONDS)
    post = in_thread(agent, round.thread_id) if round else _in_own_thread(agent, conversation)
    request, answered = Request(agent, questions, post, round.round_id if round else None), None
    with suppress(click.ClickException):
        async with background() as tasks:

            async def stop_when_ended() -> None:
                while not ended():
                    await anyio.sleep(TICK_SECONDS)
                tasks.cancel_scope.cancel()

            tasks.start_soon(stop_when_ended)
            await anyio.sleep(max(grace, TICK_SECONDS))
            answered = await request.wait(lambda id: Socket(agent, api.open_socket(thread_ids=[id]), tasks), patience)
    # The terminal may have answered while the inbox's answer was on its way.
    if reason := ended():
        answered = None
        await request.withdraw(reason, LEAVING_SECONDS)
        if request.answered.answers:
            conversation.say(f"{TOO_LATE} {reason}")
    if answered:
        answered.unread_reply &= round is None
        conversation.await_turn()
    yield answered
    if answered:
        with anyio.move_on_after(LEAVING_SECONDS):
            await request.confirm(LEAVING_SECONDS)


def _in_own_thread(agent: AsyncClient, conversation: Conversation) -> Post:
    address = cache(conversation.address)

    async def post(questions: list[api.QuestionArguments], request_id: str) -> str:
        conversation.note_written()
        return await send_message(agent, api.send_message(questions=questions, request_id=request_id, **address()))

    return post


def server_answers(conversation: Conversation) -> bool:
    access = Round.current() or conversation.connection
    with suppress(click.ClickException):
        return bool(Client.at(access.url, access.token, LEAVING_SECONDS).call(api.get_profile()))
    return False
