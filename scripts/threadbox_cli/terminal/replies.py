"""Watching for what the person says to a conversation while it is idle."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import click

from threadbox.common import limits
from threadbox_cli.asking.request import REQUEST_TIMEOUT_SECONDS
from threadbox_cli.server.client import Client
from threadbox_cli.server.lookout import LONGEST_PAUSE_SECONDS, Lookout
from threadbox_cli.terminal.connection import Json
from threadbox_cli.terminal.conversation import Conversation

RETRY_SECONDS = 1.0


class News(NamedTuple):
    waited: Json
    """A result of wait_for_reply."""
    found_with: Json
    """The arguments that return it again."""

    @property
    def own_persons_reply(self) -> Json | None:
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
    def __init__(self, conversation: Conversation, on_nudge: Callable[[], object] = lambda: None) -> None:
        self._conversation, self._on_nudge = conversation, on_nudge
        self._agent = Client.at(conversation.connection.url, conversation.connection.token, REQUEST_TIMEOUT_SECONDS)
        self._sessions: list[str] = []
        self._lookout = Lookout(self._agent)

    def look(self, *, subagents_have_ended: bool = True, within: float = 0) -> News | None:
        """Call it often. It asks the server only when that is due, and takes one that is down for one with no news.

        A reply that a subagent did not stay for goes to the main agent.
        """
        sessions = [
            each for each in self._conversation.sessions() if subagents_have_ended or each == self._conversation.id
        ]
        if sessions != self._sessions:
            self._lookout.close()
            named = sessions if len(sessions) <= limits.WATCHED else []
            self._sessions, self._lookout = (
                sessions,
                Lookout(self._agent, on_nudge=self._on_nudge, agent_sessions=named),
            )
        elif not sessions:
            time.sleep(within)
        elif not self._lookout.wait(within):
            return None
        with suppress(click.ClickException):
            if (news := next(filter(None, map(self._first_unread, sessions)), None)) is None:
                return None
            # In case the conversation cannot be told, or there is more.
            self._lookout.look_again_in(RETRY_SECONDS)
            return news
        self._lookout.look_again_in(LONGEST_PAUSE_SECONDS)
        return None

    def _first_unread(self, session: str) -> News | None:
        cursor = self._conversation.cursor(session)
        while True:
            arguments = {"agent_session": session, "cursor": cursor.read()}
            waited = self._agent.get("/api/replies", **arguments, timeout_seconds=0, peek=True)
            if waited["unread"]:
                return News(waited, arguments)
            if waited["cursor"] != arguments["cursor"]:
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

    def mark_read(self, news: News) -> None:
        with suppress(click.ClickException):
            self._agent.get("/api/replies", **news.found_with, timeout_seconds=0)
