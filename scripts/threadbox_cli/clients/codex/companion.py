"""Staying beside one Codex conversation: racing its dialogs, and handing it the person's replies."""

import fcntl
import time
from contextlib import suppress
from dataclasses import dataclass

import anyio
from anyio.abc import TaskGroup

from threadbox_cli.clients.codex import requests
from threadbox_cli.clients.codex.app_server import CLOSED, AppServer, Failed, as_input, connected
from threadbox_cli.clients.codex.following import Following
from threadbox_cli.machine.json_rpc import Incoming, RequestId
from threadbox_cli.machine.tasks import background
from threadbox_cli.server.post_text import written
from threadbox_cli.terminal.conversation import Conversation
from threadbox_cli.terminal.racing import ANSWERED_IN_THE_TERMINAL, CONVERSATION_ENDED, UNREAD_REPLY, race
from threadbox_cli.terminal.replies import News, Replies

TICK_SECONDS = 0.25
QUEUED_TURN_SECONDS = 5.0
"""Time for a queued message to start its turn, before the next reply is looked for."""
_NUDGED = Incoming("threadbox/nudged")


def accompany(conversation: Conversation) -> None:
    with (conversation.folder / "companion").open("wb") as lock, suppress(OSError, Failed):
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        anyio.run(_join, conversation)


async def _join(conversation: Conversation) -> None:
    async with connected(conversation.connection.folder.parent) as server, background() as tasks:
        loaded = (await server.call("thread/loaded/list"))["data"]
        # `codex exec` has no app server. Joining its conversation in another's would start a second copy.
        if conversation.id in loaded:
            conversation.start_watching()
            # These are waited for, so that each withdraws its questions.
            async with anyio.create_task_group() as races:
                await _Companion(conversation, server, tasks, races).run(loaded)


@dataclass
class _Prompt:
    ended: str | None = None


class _Companion:
    def __init__(self, conversation: Conversation, server: AppServer, tasks: TaskGroup, races: TaskGroup) -> None:
        self._conversation, self._server, self._races = conversation, server, races
        self._replies = Replies(conversation, tasks, on_nudge=lambda: server.arriving.send_nowait(_NUDGED))
        self._following = Following(server, conversation.id)
        self._prompts: dict[RequestId, _Prompt] = {}
        self._plan: str | None = None
        self._idle_since: float | None = None

    async def run(self, loaded: list[str]) -> None:
        for thread_id in loaded:
            with suppress(Failed):
                status = (await self._server.call("thread/read", threadId=thread_id))["thread"]["status"]
                await self._handle(Incoming("thread/status/changed", {"threadId": thread_id, "status": status}))
        try:
            while self._conversation.is_watched_here:
                await self._following.join_active()
                message = _NUDGED
                with anyio.move_on_after(TICK_SECONDS):
                    message = await self._server.incoming.receive()
                is_ours = message.params.get("threadId") == self._conversation.id
                if message.method == CLOSED or (message.method == "thread/closed" and is_ours):
                    self._conversation.note_state("ended")
                    return
                with suppress(Failed):
                    if message is _NUDGED and not self._server.incoming.statistics().current_buffer_used:
                        await self._while_quiet()
                    else:
                        await self._handle(message)
        finally:
            for prompt in self._prompts.values():
                prompt.ended = CONVERSATION_ENDED

    async def _handle(self, message: Incoming) -> None:
        method, params, request_id = message
        thread_id = params.get("threadId")
        if thread_id is None or not await self._following.includes(thread_id):
            return
        is_the_main_agent = thread_id == self._conversation.id
        if request_id is not None:
            request = requests.read(message, self._conversation.cwd, self._following.changes)
            if request and request_id not in self._prompts:
                self._prompts[request_id] = _Prompt()
                self._races.start_soon(self._race, message, request, self._prompts[request_id])
        elif method == "serverRequest/resolved" and (prompt := self._prompts.pop(params["requestId"], None)):
            prompt.ended = ANSWERED_IN_THE_TERMINAL
        elif method == "thread/status/changed":
            self._following.note_status(thread_id, params["status"])
            self._conversation.note_state(self._following.state)
            if is_the_main_agent and params["status"]["type"] == "active":
                self._idle_since, self._plan = None, None
            elif is_the_main_agent:
                self._idle_since = time.monotonic()
        elif method in ("item/started", "item/completed"):
            self._following.note_item(params["item"])
            if is_the_main_agent and params["item"]["type"] == "plan":
                self._plan = params["item"]["text"]
        elif method == "turn/completed" and is_the_main_agent and params["turn"]["error"]:
            self._conversation.end_turn(params["turn"]["error"]["message"], failed=True)

    async def _while_quiet(self) -> None:
        await self._following.leave_idle()
        if self._idle_since is None or (idle := time.monotonic() - self._idle_since) < 0:
            return
        if self._plan and idle >= self._conversation.connection.grace_seconds:
            words = f"{self._plan}\n\n*Codex leaves plan mode only in its terminal. Reply here to change the plan.*"
            self._conversation.end_turn(words, always=True)
            self._plan = None
        if news := await self._replies.look(subagents_have_ended=not self._following.is_active):
            await self._hand_over(news)

    async def _hand_over(self, news: News) -> None:
        """Codex takes this for what its user typed, so anybody else's words are only pointed at."""
        reply = news.own_persons_reply
        is_plain = reply and not (reply["answers"] or reply["attachments"] or reply["context"] or reply["comments"])
        words = news.pointer() if not reply else reply["body"] if is_plain else written(reply)
        self._replies.expect_turn(news)
        queued = await self._server.call(
            "thread/queue/add",
            threadId=self._conversation.id,
            clientUserMessageId=reply["post_id"] if reply else news.waited["cursor"],
            input=as_input(words),
        )
        self._replies.pass_by(news)
        self._idle_since = time.monotonic() + QUEUED_TURN_SECONDS
        if reply:
            await self._replies.mark_read(news)
        # After Esc the queue stands still. Otherwise the turn has begun by itself, and this is refused.
        submission = queued["queuedSubmission"]["id"]
        await self._server.call("thread/queue/start", threadId=self._conversation.id, queuedSubmissionId=submission)

    async def _race(self, message: Incoming, request: requests.Request, prompt: _Prompt) -> None:
        grace = self._conversation.connection.grace_seconds
        async with race(self._conversation, request.questions, lambda: prompt.ended, grace=grace) as answered:
            if answered:
                result, denial = request.response(answered)
                words = " ".join(filter(None, [denial, UNREAD_REPLY * answered.unread_reply]))
                await self._server.respond(message, result, with_words=words)
