"""Waking an idle Claude Code when there is a reply for it."""

import sys
import time

from threadbox_cli.clients.claude.process import CLIENT, Process, is_attended
from threadbox_cli.machine.notes import Json
from threadbox_cli.terminal.connection import Connection, Round
from threadbox_cli.terminal.conversation import Conversation, State, client_pid

WAKE = 2
"""The exit code on which Claude Code starts a turn and shows the model standard error."""
TICK_SECONDS = 0.25
_STATES: dict[str, State] = {"busy": "running", "waiting": "stopped", "idle": "idle"}


def wake_for_replies(connection: Connection, event: Json) -> int:
    # `claude -p` would wait for this hook, and so never exit.
    if not is_attended() or Round.current():
        return 0
    conversation = Conversation(connection, CLIENT, event)
    process = Process(conversation.id, connection.folder.parent)
    conversation.start_watching()

    def is_wanted() -> bool:
        """It also notes what no hook tells of, such as Esc or a dialog that has closed."""
        if not conversation.is_watched_here or process.has_left:
            return False
        if state := _STATES.get(process.status or ""):
            conversation.note_state(state, client_pid())
        return True

    def is_idle() -> bool:
        # Claude Code calls itself busy while a background subagent runs, and after Esc no hook says that it is not.
        return process.status == "idle" or (process.status != "waiting" and not conversation.busy.read())

    # The hook that marks the turn's start runs beside this one.
    time.sleep(TICK_SECONDS)
    while is_wanted() and not (is_idle() and conversation.sessions()):
        time.sleep(TICK_SECONDS)
    if not is_wanted():
        return 0

    import anyio

    from threadbox_cli.machine.tasks import background
    from threadbox_cli.terminal.replies import Replies

    async def watch() -> int:
        async with background() as tasks:
            replies = Replies(conversation, tasks)
            while is_wanted():
                if not is_idle():
                    await anyio.sleep(TICK_SECONDS)
                    continue
                news = await replies.look(subagents_have_ended=process.status != "busy", within=TICK_SECONDS)
                if news and is_idle() and is_wanted():
                    replies.expect_turn(news)
                    replies.pass_by(news)
                    print(news.pointer(), file=sys.stderr)
                    return WAKE
        return 0

    return anyio.run(watch)
