"""Which of the app server's threads make up one conversation, and joining those while they work.

Here a thread is Codex's word for the conversation itself, or for one of its subagents.
"""

from contextlib import suppress

from threadbox_cli.clients.codex.app_server import AppServer, Failed
from threadbox_cli.machine.notes import Json
from threadbox_cli.terminal.conversation import State


class Following:
    def __init__(self, server: AppServer, conversation_id: str) -> None:
        self._server = server
        self._is_ours = {conversation_id: True}
        self._active: set[str] = set()
        self._waiting: set[str] = set()
        self._joined: set[str] = set()
        self.changes: dict[str, list[Json]] = {}
        """Of each edit that is under way, by its item's id."""

    async def includes(self, thread_id: str) -> bool:
        if thread_id not in self._is_ours:
            parent_id = (await self._server.call("thread/read", threadId=thread_id))["thread"].get("parentThreadId")
            self._is_ours[thread_id] = bool(parent_id) and await self.includes(parent_id)
        return self._is_ours[thread_id]

    @property
    def is_active(self) -> bool:
        return bool(self._active)

    def note_status(self, thread_id: str, status: Json) -> None:
        (self._active.add if status["type"] == "active" else self._active.discard)(thread_id)
        (self._waiting.add if status.get("activeFlags") else self._waiting.discard)(thread_id)

    @property
    def state(self) -> State:
        return "stopped" if self._waiting else "running" if self._active else "idle"

    def note_item(self, item: Json) -> None:
        if item["type"] == "fileChange" and item["status"] == "inProgress":
            self.changes[item["id"]] = item["changes"]
        else:
            self.changes.pop(item["id"], None)

    async def join_active(self) -> None:
        """Codex then repeats the requests that are open. A thread in its first moments refuses, so call it again."""
        for thread_id in self._active - self._joined:
            with suppress(Failed):
                latest_turn = {"excludeTurns": True, "initialTurnsPage": {"limit": 1, "itemsView": "full"}}
                joined = await self._server.call("thread/resume", threadId=thread_id, **latest_turn)
                for turn in joined["initialTurnsPage"]["data"]:
                    for item in turn["items"]:
                        self.note_item(item)
                self._joined.add(thread_id)

    async def leave_idle(self) -> None:
        """Codex never unloads a thread that a client has joined."""
        for thread_id in self._joined - self._active:
            self._joined.remove(thread_id)
            with suppress(Failed):
                await self._server.call("thread/unsubscribe", threadId=thread_id)
