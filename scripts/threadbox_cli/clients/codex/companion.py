"""Staying beside one Codex conversation: racing its dialogs, and handing it the person's replies."""

import fcntl
import queue
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from threadbox_cli.asking.request import ANSWERED_IN_THE_TERMINAL, CONVERSATION_ENDED, UNREAD_REPLY, ask
from threadbox_cli.clients.codex import requests
from threadbox_cli.clients.codex.app_server import CLOSED, AppServer, Failed, connected
from threadbox_cli.clients.codex.following import Following
from threadbox_cli.clients.codex.hooks import CLIENT
from threadbox_cli.server.post_text import written
from threadbox_cli.terminal.connection import Connection, Json
from threadbox_cli.terminal.conversation import Conversation
from threadbox_cli.terminal.replies import News, Replies

TICK_SECONDS = 0.25
QUEUED_TURN_SECONDS = 5.0
"""Time for a queued message to start its turn, before the next reply is looked for."""
_NUDGED: Json = {"method": "threadbox/nudged"}


def accompany(connection: Connection, event: Json) -> None:
    conversation = Conversation(connection, CLIENT, event)
    with (conversation.folder / "companion").open("wb") as lock, suppress(OSError, Failed):
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        with connected(connection.folder.parent) as server:
            loaded = server.call("thread/loaded/list")["data"]
            # `codex exec` has no app server. Joining its conversation in another's would start a second copy.
            if conversation.id in loaded:
                conversation.start_watching()
                _Companion(conversation, server).run(loaded)


@dataclass
class _Prompt:
    ended: str | None = None


class _Companion:
    def __init__(self, conversation: Conversation, server: AppServer) -> None:
        self._conversation, self._server = conversation, server
        self._replies = Replies(conversation, on_nudge=lambda: server.incoming.put(_NUDGED))
        self._following = Following(server, conversation.id)
        self._prompts: dict[int | str, _Prompt] = {}
        self._plan: str | None = None
        self._idle_since: float | None = None

    def run(self, loaded: list[str]) -> None:
        for thread_id in loaded:
            with suppress(Failed):
                status = self._server.call("thread/read", threadId=thread_id)["thread"]["status"]
                self._handle("thread/status/changed", {"threadId": thread_id, "status": status}, None)
        try:
            while self._conversation.is_watched_here:
                self._following.join_active()
                try:
                    message = self._server.incoming.get(timeout=TICK_SECONDS)
                except queue.Empty:
                    message = _NUDGED
                if message is _NUDGED and self._server.incoming.empty():
                    self._while_quiet()
                    continue
                method, params = message["method"], message.get("params") or {}
                if method == CLOSED or (method, params.get("threadId")) == ("thread/closed", self._conversation.id):
                    return
                with suppress(Failed):
                    self._handle(method, params, message.get("id"))
        finally:
            for prompt in self._prompts.values():
                prompt.ended = CONVERSATION_ENDED

    def _handle(self, method: str, params: Json, request_id: int | str | None) -> None:
        thread_id = params.get("threadId")
        if thread_id is None or not self._following.includes(thread_id):
            return
        is_the_main_agent = thread_id == self._conversation.id
        if request_id is not None:
            self._race(request_id, method, params)
        elif method == "serverRequest/resolved" and (prompt := self._prompts.pop(params["requestId"], None)):
            prompt.ended = ANSWERED_IN_THE_TERMINAL
        elif method == "thread/status/changed":
            self._following.note_status(thread_id, params["status"])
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

    def _while_quiet(self) -> None:
        self._following.leave_idle()
        if self._idle_since is None or (idle := time.monotonic() - self._idle_since) < 0:
            return
        if self._plan and idle >= self._conversation.connection.grace_seconds:
            words = f"{self._plan}\n\n*Codex leaves plan mode only in its terminal. Reply here to change the plan.*"
            self._conversation.end_turn(words, always=True)
            self._plan = None
        if news := self._replies.look(subagents_have_ended=not self._following.is_active):
            with suppress(Failed):
                self._hand_over(news)

    def _hand_over(self, news: News) -> None:
        """Codex takes this for what its user typed, so anybody else's words are only pointed at."""
        reply = news.own_persons_reply
        is_plain = reply and not (reply["answers"] or reply["attachments"] or reply["context"] or reply.get("comments"))
        words = news.pointer() if not reply else reply["body"] if is_plain else written(reply)
        self._replies.expect_turn(news)
        queued = self._server.call(
            "thread/queue/add",
            threadId=self._conversation.id,
            clientUserMessageId=(reply or {}).get("post_id") or news.waited["cursor"],
            input=_message(words),
        )
        self._replies.pass_by(news)
        self._idle_since = time.monotonic() + QUEUED_TURN_SECONDS
        if reply:
            self._replies.mark_read(news)
        # After Esc the queue stands still. Otherwise the turn has begun by itself, and this is refused.
        submission = queued["queuedSubmission"]["id"]
        self._server.call("thread/queue/start", threadId=self._conversation.id, queuedSubmissionId=submission)

    def _race(self, request_id: int | str, method: str, params: Json) -> None:
        changes = self._following.changes.get(params.get("itemId", ""))
        request = requests.read(method, params, self._conversation.cwd, changes)
        if request and request_id not in self._prompts:
            self._prompts[request_id] = prompt = _Prompt()
            threading.Thread(target=self._ask, args=(request_id, params, request, prompt)).start()

    def _ask(self, request_id: int | str, params: Json, request: requests.Request, prompt: _Prompt) -> None:
        grace = self._conversation.connection.grace_seconds
        if (answered := ask(self._conversation, request.questions, lambda: prompt.ended, grace=grace)) is None:
            return
        denial = answered.denial_in_place
        response = requests.Response(request.declined, denial) if denial else request.response_to(answered.answers)
        if words := " ".join(filter(None, [response.denial, UNREAD_REPLY * answered.unread_reply])):
            with suppress(Failed):
                turn = {"threadId": params["threadId"], "expectedTurnId": params["turnId"]}
                self._server.call("turn/steer", **turn, input=_message(words))
        with suppress(Failed):
            self._server.respond(request_id, response.result)


def _message(words: str) -> list[Json]:
    return [{"type": "text", "text": words}]
