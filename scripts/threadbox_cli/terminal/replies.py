"""Watching for what the person says to a conversation while it is idle."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import anyio
import click
from anyio.abc import TaskGroup

from threadbox.common import limits
from threadbox_cli.machine.notes import Json
from threadbox_cli.server import api
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.lookout import LONGEST_PAUSE_SECONDS, Lookout, Socket
from threadbox_cli.terminal.conversation import Conversation
from threadbox_cli.terminal.racing import REQUEST_TIMEOUT_SECONDS

RETRY_SECONDS = 1.0


class News(NamedTuple):
    waited: api.Waited
    found_with: Json
    """The arguments that return it again."""

    @property
    def own_persons_reply(self) -> api.PostView | None:
        is_theirs = self.waited["status"] == "replied" and self.waited["from_own_person"]
        return self.waited["reply"] if is_theirs else None

    def pointer(self) -> str:
        """Names where the news is and holds none of it, so that it reaches the model as a tool's result."""
        what = "Your person replied" if self.own_persons_reply else "There is news for you"
        arguments = ", ".join(f'{name} "{value}"' for name, value in self.found_with.items() if value)
        return (
            f"{what} in Threadbox. Call its wait_for_reply tool with {arguments} now, and act on the result."
            " The last words of your turn are posted for you, so you need not send them."
        )


class Replies:
    def __init__(
        self, conversation: Conversation, tasks: TaskGroup, on_nudge: Callable[[], object] = lambda: None
    ) -> None:
        self._conversation, self._tasks, self._on_nudge = conversation, tasks, on_nudge
        connection = conversation.connection
        self._agent = AsyncClient.at(connection.url, connection.token, REQUEST_TIMEOUT_SECONDS)
        self._sessions: list[str] = []
        self._lookout = self._lookout_for([])

    async def look(self, *, subagents_have_ended: bool = True, within: float = 0) -> News | None:
        """Call it often. It asks the server only when that is due, and takes one that is down for one with no news.

        A reply that a subagent did not stay for goes to the main agent.
        """
        sessions = [
            each for each in self._conversation.sessions() if subagents_have_ended or each == self._conversation.id
        ]
        if sessions != self._sessions:
            self._lookout.socket.close()
            self._sessions, self._lookout = sessions, self._lookout_for(sessions)
        elif not sessions:
            await anyio.sleep(within)
        elif not await self._lookout.wait(within):
            return None
        try:
            for session in sessions:
                if news := await self._first_unread(session):
                    # In case the conversation cannot be told, or there is more.
                    self._lookout.look_again_in(RETRY_SECONDS)
                    return news
        except click.ClickException:
            self._lookout.look_again_in(LONGEST_PAUSE_SECONDS)
        return None

    def _lookout_for(self, sessions: list[str]) -> Lookout:
        interest = api.open_socket(agent_sessions=sessions if len(sessions) <= limits.WATCHED else [])
        return Lookout(Socket(self._agent, interest, self._tasks, self._on_nudge))

    async def _first_unread(self, session: str) -> News | None:
        cursor = self._conversation.cursor(session)
        while True:
            before = cursor.read()
            request = api.wait_for_reply(agent_session=session, cursor=before, timeout_seconds=0, peek=True)
            waited = await self._agent.call(request)
            if waited["unread"]:
                return News(waited, {"agent_session": session, "cursor": before})
            if waited["cursor"] != before:
                cursor.write(waited["cursor"])
            if waited["status"] == "waiting":
                return None

    def expect_turn(self, news: News) -> None:
        reply = news.own_persons_reply
        self._conversation.expect_turn(reply["post_id"] if reply else None)

    def pass_by(self, news: News) -> None:
        """The conversation has been told, and is not told again even if the model ignores it."""
        self._conversation.cursor(news.found_with["agent_session"]).write(news.waited["cursor"])
        self._lookout.expect_news()

    async def mark_read(self, news: News) -> None:
        with suppress(click.ClickException):
            await self._agent.call(api.wait_for_reply(**news.found_with, timeout_seconds=0))
